"""The two sites under comparison, each loaded with the same blog and signed in to."""

import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx

from benchmarks import invented
from tests.ports import free_port
from tests.site import Site, new_site

WORDPRESS_SCRIPT = Path(__file__).parent.parent / "wordpress.sh"
ADMIN = "admin@bench.invalid"
MEMBERS = [f"member{number}@bench.invalid" for number in range(1, 16)]


@dataclass(frozen=True)
class Page:
    url: str
    # What shows that a reply is the real page: it holds all of these, or `enough` of them.
    texts: list[str]
    enough: int | None = None


@dataclass(frozen=True)
class Side:
    name: str
    cookie: str
    pages: dict[str, Page]
    reading_url: str
    # Posts that no timed page shows.
    spare_urls: list[str]
    commenter_cookie: str
    pids: list[int]


def blog_in(folder: Path) -> list[invented.BlogPost]:
    file = folder / "posts.json"
    if not file.exists():
        file.write_text(json.dumps(invented.blog(2000, until=datetime.now(UTC))))
    return list(json.loads(file.read_text()))


def common_pages(
    blog: list[invented.BlogPost], *, stream: str, post: str, search: str, feed: str
) -> dict[str, Page]:
    ten_posts = [text for each in blog[-10:] for text in (each["title"], ending(each["html"]))]
    thread = [ending(each["html"]) for each in (blog[-1], *blog[-1]["comments"])]
    rare = [each["title"] for each in blog if invented.RARE_WORD in each["html"]]
    return {
        "posts": Page(stream, ten_posts),
        "post": Page(post, thread),
        "common": Page(search + invented.COMMON_WORD, [each["title"] for each in blog], enough=10),
        "rare": Page(search + invented.RARE_WORD, rare),
        "feed": Page(feed, ten_posts),
    }


def ending(text: str) -> str:
    return text.removesuffix("</p>")[-50:]


def spare(blog: list[invented.BlogPost]) -> list[invented.BlogPost]:
    return [post for post in blog[:50] if not post["comments"]]


@contextmanager
def wordpress(folder: Path) -> Iterator[Side]:
    blog, scratch = blog_in(folder), folder / "wordpress"
    try:
        output = subprocess.check_output(
            ["bash", WORDPRESS_SCRIPT, "up", scratch, folder / "posts.json"],
            env=os.environ | {"WP_PORT": str(free_port())},
            text=True,
        )
        told = dict(line.split("=", 1) for line in shlex.split(output))
        url = told["BASE_URL"]
        pages = common_pages(
            blog, stream=f"{url}/", post=told["POST_URL"], search=f"{url}/?s=", feed=f"{url}/feed/"
        )
        yield Side(
            name="WordPress",
            cookie=told["COOKIE_HEADER"].removeprefix("Cookie: "),
            pages=pages | {"week": pages["posts"]},
            reading_url=told["POST_URL"],
            spare_urls=[f"{url}/?name={post['title'].replace(' ', '-')}" for post in spare(blog)],
            # WordPress lets an ordinary member comment only once in 15 seconds.
            commenter_cookie=told["EDITOR_COOKIE_HEADER"].removeprefix("Cookie: "),
            pids=[int(file.read_text().split()[0]) for file in scratch.glob("run/*.pid")],
        )
    finally:
        subprocess.run(["bash", WORDPRESS_SCRIPT, "down", scratch], check=True)


@contextmanager
def readinggroup(folder: Path) -> Iterator[Side]:
    blog = blog_in(folder)
    with new_site(folder / "readinggroup", EMAIL_URL="") as site:
        if not site.data_dir.exists():
            _import(site, blog)
            site.start()
            _hold_the_week(site)
            site.stop()
        site.start()
        cookie = site.sign_in(site.run("sign-in-link", MEMBERS[0]).stdout.strip())["Cookie"]
        titles = [post["title"] for post in (blog[-1], *spare(blog))]
        paths = site.shell(
            "print(Reading.objects.get().get_absolute_url())\n"
            f"for title in {titles}: print(Post.objects.get(title=title).get_absolute_url())"
        )
        reading, post, *spare_urls = (site.url + path for path in paths.split())
        url = f"{site.url}/g/bench/"
        pages = common_pages(
            blog, stream=f"{url}posts/", post=post, search=f"{url}search/?q=", feed=f"{url}feed/"
        )
        week = [text for paper, commentary in _week() for text in (paper, ending(commentary))]
        yield Side(
            name="readinggroup",
            cookie=cookie,
            pages=pages | {"week": Page(url, week)},
            reading_url=reading,
            spare_urls=spare_urls,
            commenter_cookie=cookie,
            pids=[site.process.pid],
        )


def _import(site: Site, blog: list[invented.BlogPost]) -> None:
    roster, export = site.folder / "roster.csv", site.folder / "blog.xml"
    prose = invented.Prose(seed=2)
    roster.write_text("\n".join(["name,email", *(f"{prose.name()},{each}" for each in MEMBERS)]))
    invented.write_wordpress_export(blog, export)
    site.run("create-group", "bench", "--name", "Reading group", "--admin", ADMIN)
    site.run("import-roster", "bench", roster)
    site.run("import-blog", "bench", export)


def _week() -> list[tuple[str, str]]:
    """Each member's paper and commentary, without the word that searches are to find in posts."""
    prose = invented.Prose(seed=3)
    prose.vocabulary[prose.vocabulary.index(invented.COMMON_WORD)] = "theory"
    return [(prose.title(), prose.commentary()) for _ in MEMBERS]


def _hold_the_week(site: Site) -> None:
    admin, *members = site.shell(
        "from django.core.management import call_command\n"
        f"for email in {[ADMIN, *MEMBERS]}: call_command('api_token', email)"
    ).split()
    with httpx.Client(base_url=f"{site.url}/api/v1/", timeout=60, trust_env=False) as client:

        def send(token: str, path: str, **body: object) -> int:
            reply = client.post(path, json=body, headers={"Authorization": f"Bearer {token}"})
            return int(reply.raise_for_status().json()["id"])

        meets_at = (datetime.now(UTC) + timedelta(days=2)).isoformat()
        reading = send(
            admin,
            "groups/bench/readings",
            papers=["Counting sheep"],
            meets_at=meets_at,
            leader=ADMIN,
        )
        for token, (paper, text) in zip(members, _week(), strict=True):
            send(token, f"readings/{reading}/claims", paper={"title": paper})
            send(token, f"readings/{reading}/posts", kind="commentary", text=text)
    # So that the ten newest posts are the same ten that WordPress shows.
    earlier = datetime.now(UTC) - timedelta(days=5, hours=6)
    site.shell(f"Post.objects.filter(kind='commentary').update(published_at='{earlier}')")
