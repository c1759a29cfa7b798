"""Time export-group and import-group, as commands, on an invented group of many posts.

python -m benchmarks.moving [--posts 20000]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import django

from readinggroup.cli import HOST_VARIABLES

SYLLABLES = ["ka", "lo", "min", "ter", "su", "pra", "den", "o", "vi", "gal", "tion", "re"]


def fill(posts: int) -> None:
    """Posts of 300 words with emphasis, a link and a formula. Every other one has a comment."""
    from django.core.management import call_command
    from django.utils import timezone

    from posts.models import Comment, Post
    from readinggroup.groups.models import Group

    call_command("prepare")
    chance, now = random.Random(1), timezone.now()
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(1, 4))) for _ in range(10_000)]
    group = Group.objects.create(slug="big", name="Big")
    people = [group.members.create(name=f"Member {n}") for n in range(30)]
    for number in range(0, posts, 100):
        batch = []
        for n in range(number, min(number + 100, posts)):
            prose = [" ".join(chance.choices(words, k=75)) for _ in range(4)]
            text = "\n\n".join([*prose, f"*See* [this](https://example.org/{n}) on $x^{{{n}}}$."])
            batch.append(
                Post(
                    group=group,
                    kind="note",
                    author=chance.choice(people),
                    text=text,
                    html=f"<p>{text}</p>",
                    published_at=now - timedelta(hours=n),
                )
            )
        Comment.objects.bulk_create(
            Comment(group=group, post=post, author=people[0], text="Yes.", html="<p>Yes.</p>")
            for post in Post.objects.bulk_create(batch)[::2]
        )


def measure(*arguments: str) -> None:
    start = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "readinggroup", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(
        f"{arguments[0]}: {time.monotonic() - start:.0f} s, "
        f"{usage.ru_utime + usage.ru_stime:.0f} s of processor time, "
        f"{usage.ru_maxrss / 1024:.0f} MB in its largest process"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=20_000)
    posts = parser.parse_args().posts
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(HOST_VARIABLES)]:
            del os.environ[name]
        os.environ["READINGGROUP_DATA_DIR"] = folder
        os.environ["DJANGO_SETTINGS_MODULE"] = "readinggroup.settings"
        django.setup()
        fill(posts)
        export = str(Path(folder, "big.zip"))
        measure("export-group", "big", export)
        measure("import-group", export, "--slug", "copy")


if __name__ == "__main__":
    main()
