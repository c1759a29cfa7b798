"""Time the summary through each way in, on a throw-away database of invented commentaries.

python -m benchmarks.summary [COMMENTARIES ...]
"""

import os
import random
import sys
import time
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import reverse  # noqa: E402

from tests import cast  # noqa: E402

SYLLABLES = ["ra", "mo", "tin", "sel", "ku", "ver", "da", "lon", "pi", "gos", "en", "bu"]


def commentary(chance: random.Random) -> str:
    """About 250 words, with maths in the gist, a doubt and a question."""

    def words(count: int) -> str:
        return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(count))

    method = " ".join(f"The {words(7)} and the {words(8)} are joined." for _ in range(9))
    return (
        f"The paper proposes {words(12)} with $x_{{{chance.random():.4f}}}$. {method}\n\n"
        f"They find that {words(14)}.\n\n"
        f"For the focus paper, I doubt that {words(14)}. Would it {words(9)}?"
    )


def measure(size: int) -> None:
    chance = random.Random(size)
    group = cast.make_group(f"of-{size}")
    leader = cast.make_member(group, f"Leader{size}")
    reading = cast.make_reading(group, leader=leader)
    for number in range(size):
        author = cast.make_member(group, f"Member{size}x{number}")
        title = " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(6))
        cast.make_post(author, commentary(chance), reading=reading, paper=title)

    client = Client(headers={"Authorization": f"Bearer {cast.make_token(leader.user)}"})
    client.force_login(leader.user)

    def page(name: str) -> str:
        return reverse(f"summary:{name}", args=[group.slug, reading.pk])

    calls = {
        "draft, by API": lambda: client.get(f"/api/v1/readings/{reading.pk}/summary"),
        "leader's page": lambda: client.get(page("edit")),
        "publishing": lambda: client.post(page("publish")),
        "published": lambda: client.get(page("markdown")),
        "agenda": lambda: client.get(page("agenda")),
    }
    for name, call in calls.items():
        runs = []
        for _ in range(5):
            start, cpu_start = time.perf_counter(), time.process_time()
            assert call().status_code < 400
            runs.append((time.perf_counter() - start, time.process_time() - cpu_start))
        wall, cpu = (median(seconds) * 1000 for seconds in zip(*runs, strict=True))
        print(f"{size:5} commentaries  {name:15}{wall:7.0f} ms, {cpu:5.0f} ms of processor time")


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    for size in map(int, sys.argv[1:] or ["15", "200"]):
        measure(size)
