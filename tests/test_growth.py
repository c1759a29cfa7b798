"""Every page is asked for twice, before and after the group's past has doubled."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from benchmarks.growth.pages import Tour
from benchmarks.growth.seminar import Seminar
from posts.models import Comment, Kind, Post
from posts.summary.actions import publish_summary
from readings.models import Claim
from readings.papers.models import Paper

from . import cast

ROWS = 1000
# These count, rank, sift or list all that the group has.
READ_EVERYTHING = {
    "pages:browse",
    "finding:sitemap",
    "finding:sitemaps",
    "library:bibtex",
    "library:paper",
    "library:index?q=data",
    "library:index?q=nothing",
    "library:index?show=focus",
    "library:index?sort=readers",
    "library:index?sort=year",
    "progress:participation_csv",
}


@pytest.fixture
def seminar(db):
    seminar = Seminar("seminar", cast.make_user("Ada Admin", is_site_admin=True), members=44)
    reading = seminar.hold(0, commentaries=12, papers=10)
    publish_summary(actor=seminar.admin, reading=reading)
    seminar.plan_ahead()
    seminar.suggest(3)
    return seminar


def add_a_past(group, years_ago):
    then = timezone.now() - timedelta(days=365 * years_ago)
    members = [cast.make_member(group, f"Old{years_ago}x{n} Hand") for n in range(10)]
    readings = [cast.make_reading(group, "", meets_at=then - timedelta(days=n)) for n in range(31)]
    papers = Paper.objects.bulk_create(
        Paper(group=group, title=f"Sheep {years_ago} {n}") for n in range(ROWS)
    )
    shares = [
        (members[n % 10], {"group": group, "reading": readings[n % 31], "paper": paper})
        for n, paper in enumerate(papers)
    ]
    Claim.objects.bulk_create(Claim(member=member, **share) for member, share in shares)
    posts = Post.objects.bulk_create(
        Post(author=member, kind=Kind.COMMENTARY, published_at=then, **share)
        for member, share in shares
    )
    Comment.objects.bulk_create(Comment(group=group, post=p, author=p.author) for p in posts)


def work_for_each_page(tour):
    """Queries, and hundreds of SQLite's own steps: a measure of work that no clock disturbs."""
    ticks, work = [], {}
    is_sqlite = connection.vendor == "sqlite"
    if is_sqlite:
        connection.connection.set_progress_handler(lambda: ticks.append(1), 100)
    for label, request in tour.requests.items():
        if request.method == "get" and tour.measure(label):  # Fills the caches.
            ticks.clear()
            work[label] = tour.measure(label).queries, len(ticks)
    if is_sqlite:
        connection.connection.set_progress_handler(None, 0)
    return work


def test_no_page_asks_more_of_the_database_as_the_past_grows(seminar, time_machine):
    time_machine.move_to(timezone.now(), tick=False)  # So that no cached check runs out midway.
    add_a_past(seminar.group, years_ago=2)
    tour = Tour()
    before = work_for_each_page(tour)
    add_a_past(seminar.group, years_ago=3)
    after = work_for_each_page(tour)

    assert len(after) > 80
    assert {label for label in after if after[label][0] > before[label][0]} == set()
    # Passing over a row takes at least four steps.
    slower = {label for label in after if (after[label][1] - before[label][1]) * 100 > 4 * ROWS}
    assert slower - READ_EVERYTHING == set()
