"""Time importing, claiming and the library, on a throw-away database of invented papers.

python -m benchmarks.papers [PAPERS ...]
"""

import os
import random
import sys
import time
from collections.abc import Callable
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client, override_settings  # noqa: E402
from django.urls import reverse  # noqa: E402

from readings.models import Claim  # noqa: E402
from tests import cast  # noqa: E402

SYLLABLES = ["ra", "mo", "tin", "sel", "ku", "ver", "da", "lon", "pi", "gos", "en", "bu"]


def bibliography(size: int, chance: random.Random) -> str:
    def words(count: int) -> str:
        return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(count))

    return "".join(
        f"@article{{p{number}, title = {{{words(8)} {{BERT}}}}, year = {1990 + number % 35},\n"
        f'  author = {{M{{\\"u}}ller, {words(1)} and {words(2)} and {words(2)}}},\n'
        f"  journal = {{{words(3)}}}, doi = {{10.5555/{number}}},\n"
        f"  abstract = {{{words(70)} 50\\% of $k^2$ {words(70)}}}}}\n"
        for number in range(size)
    )


def report(name: str, request: Callable[[int], object], rounds: int = 7) -> None:
    spans = []
    for number in range(rounds):
        start = time.process_time()
        reply = request(number)
        spans.append(time.process_time() - start)
        if getattr(reply, "status_code", 500) >= 400:
            sys.exit(f"{name} failed")
    print(f"  {name:<24}{median(spans) * 1000:8.1f} ms of CPU")


def measure(size: int) -> None:
    print(f"{size} papers")
    group = cast.make_group(f"of-{size}")
    member = cast.make_member(group, f"Member{size}")
    client = Client()
    client.force_login(member.user)

    def url(name: str, *args: int) -> str:
        return reverse(name, args=[group.slug, *args])

    file = SimpleUploadedFile("library.bib", bibliography(size, random.Random(size)).encode())
    report("import", lambda _: client.post(url("suggestions:import"), {"file": file}), rounds=1)
    papers = list(group.papers.all())
    readings = [cast.make_reading(group, days=-7 * week) for week in range(size // 15 + 1)]
    Claim.objects.bulk_create(
        Claim(group=group, member=member, paper=paper, reading=readings[number // 15])
        for number, paper in enumerate(papers)
    )
    claim = url("readings:claim", cast.make_reading(group).pk)
    with override_settings(PAPER_LOOKUP=True):
        report("claim by link", lambda n: client.post(claim, {"paper": f"arXiv:2101.0000{n}"}))
    report("hints", lambda n: client.post(url("library:hints"), {"paper": papers[n].title[3:]}))
    report("library", lambda _: client.get(url("library:index")))
    report("library, by last read", lambda _: client.get(url("library:index"), {"sort": "read"}))
    report("a paper's page", lambda n: client.get(url("library:paper", papers[n].pk)))
    report("suggestions", lambda _: client.get(url("suggestions:index")))
    report("all as BibTeX", lambda _: client.get(url("library:bibtex")), rounds=3)


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    for size in sys.argv[1:] or ["200", "2000"]:
        measure(int(size))
