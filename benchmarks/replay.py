"""Feed a folder of weeks through the API of a running site, and check each summary.

    python -m benchmarks.replay FOLDER            on a throw-away site
    python -m benchmarks.replay FOLDER --keep     and go on serving it, to read the pages
    python -m benchmarks.replay FOLDER --url URL  on your site, with its environment variables

FOLDER holds one JSON file a week, in the format that docs/summary.md describes.
"""

import argparse
import csv
import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import httpx

from tests.site import MANAGE, running_site

Json = dict[str, Any]
ADMIN = "admin@replay.invalid"


class Group:
    """A new group with a member for each name, and the API as any of them."""

    def __init__(
        self, command: Callable[..., str], client: httpx.Client, weeks: list[Json], scratch: Path
    ) -> None:
        self.client = client
        self.slug = f"replay-{secrets.token_hex(3)}"
        names = sorted({name for week in weeks for name in names_in(week)})
        self.addresses = {name: f"{self.slug}-{n}@replay.invalid" for n, name in enumerate(names)}
        zone = weeks[0]["time_zone"]
        command(
            "create-group", self.slug, "--name", "Replay", "--admin", ADMIN, "--time-zone", zone
        )
        with (roster := scratch / "roster.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("name", "email"), *self.addresses.items()])
        command("import-roster", self.slug, str(roster))
        self.tokens = {name: command("api-token", email) for name, email in self.addresses.items()}
        self.admin_token = command("api-token", ADMIN)

    def call(self, name: str | None, method: str, path: str, **body: object) -> Json:
        """As the admin if there is no name."""
        headers = {"Authorization": f"Bearer {self.tokens[name] if name else self.admin_token}"}
        reply = self.client.request(method, f"/api/v1/{path}", json=body or None, headers=headers)
        if reply.is_error:
            sys.exit(f"{method} {path} was refused with {reply.status_code}: {reply.text[:300]}")
        return dict(reply.json())


def names_in(week: Json) -> set[str]:
    names = {claim["member"] for claim in week["claims"]} | {p["author"] for p in week["posts"]}
    return names | ({week["leader"]} if week.get("leader") else set())


def replay(group: Group, week: Json) -> bool:
    """Returns whether the draft names the right readers and missing write-ups."""
    leader = week.get("leader")
    meets_at = datetime.fromisoformat(week["meets_at"]).replace(tzinfo=ZoneInfo(week["time_zone"]))
    reading = group.call(
        None,
        "POST",
        f"groups/{group.slug}/readings",
        papers=[week["focus_paper"]],
        meets_at=meets_at.isoformat(),
        leader=group.addresses.get(leader),
        note=week.get("note") or "",
    )
    path = f"readings/{reading['id']}"
    paper_ids: dict[tuple[str, str], int] = {}

    def claim(name: str, paper: Json) -> int:
        if (name, paper["title"]) not in paper_ids:
            reply = group.call(name, "POST", f"{path}/claims", paper=paper)
            paper_ids[name, paper["title"]] = reply["paper"]["id"]
        return paper_ids[name, paper["title"]]

    for each in week["claims"]:
        claim(each["member"], each["paper"])
    for post in week["posts"]:
        title = post.get("related_paper") if post["kind"] == "commentary" else None
        if title:
            claim(post["author"], {"title": title})
        body = {"kind": post["kind"], "text": post["text"], "on_focus_paper": not title}
        group.call(post["author"], "POST", f"{path}/posts", **body)

    draft = group.call(leader, "GET", f"{path}/summary")
    writers = {post["author"] for post in week["posts"] if post["kind"] == "commentary"}
    if leader and writers:
        group.call(leader, "POST", f"{path}/summary")
    print(f"\n{week['meets_at']}  {week['focus_paper']['title']}\n{reading['url']}")
    return report(draft, paper_ids, writers)


def report(draft: Json, paper_ids: dict[tuple[str, str], int], writers: set[str]) -> bool:
    expected = defaultdict(set)
    for (name, _title), paper_id in paper_ids.items():
        expected[paper_id].add(name)
    for paper in draft["papers"]:
        print(f"  {', '.join(paper['readers'])}: {paper['title']}")
    for first, second in draft["same_paper_offers"]:
        print(f"  The leader is offered a merge of “{first}” and “{second}”.")
    if draft["no_write_up"]:
        print(f"  No write-up: {', '.join(draft['no_write_up'])}")
    is_right = {
        paper["id"]: set(paper["readers"]) for paper in draft["papers"]
    } == expected and set(draft["no_write_up"]) == {name for name, _title in paper_ids} - writers
    proviso = ", but for the merge on offer" if draft["same_paper_offers"] else ""
    print(f"  Readers and missing write-ups are {'right' if is_right else 'WRONG'}{proviso}.")
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description="Feed weeks through the API of a running site.")
    parser.add_argument("folder", type=Path)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--keep", action="store_true", help="serve the result until Ctrl-C")
    where.add_argument("--url", help="add a group to the site that is running there")
    options = parser.parse_args()
    weeks = [json.loads(path.read_bytes()) for path in sorted(options.folder.glob("*.json"))]
    if not weeks:
        parser.error(f"{options.folder} holds no .json file")

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url, environment = options.url, dict(os.environ)
        if not url:
            site = stack.enter_context(running_site(scratch, EMAIL_URL=""))
            url, environment = site.url, site.environment

        def command(*arguments: str) -> str:
            line = [sys.executable, str(MANAGE), *arguments]
            return subprocess.check_output(line, env=environment, text=True).strip()

        client = stack.enter_context(httpx.Client(base_url=url, timeout=60, trust_env=False))
        group = Group(command, client, weeks, scratch)
        wrong = sum(not replay(group, week) for week in weeks)
        print(f"\n{len(weeks) - wrong} of {len(weeks)} weeks are right.")
        if options.keep or options.url:
            print(f"Sign in as the admin: {command('sign-in-link', ADMIN)}", flush=True)
        if options.keep:
            with suppress(KeyboardInterrupt):
                site.process.wait()
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
