"""An admin who sends their own group the ids of another's gets nothing, and changes nothing."""

import re

import pytest

from readinggroup.groups.models import Member
from tests import cast

from .markers import markers_in
from .walking import TABLE, Line, Walker
from .world import World

pytestmark = pytest.mark.django_db

# The ids are the lab's, but for those that begin with "own".
IN_FORMS_AND_SECOND_PLACES = [
    "POST readings/{own_reading}/claim/ paper_id={paper}",
    "POST readings/{own_reading}/excuse/{member}/",
    "POST readings/{own_reading}/deadlines/ step=claim&due={soon}&member={member}",
    "POST readings/{own_reading}/swap/ wanted={reading}",
    "POST readings/{own_reading}/edit/ meets_at={soon}&leader={member}",
    "POST readings/{own_reading}/edit/ meets_at={soon}&kept={paper}",
    "POST posts/{own_post}/history/{revision}/restore/",
    "POST suggestions/{suggestion}/choose/{own_reading}/",
    "POST papers/merge/ keep={own_paper}&drop={paper}",
    "POST people/change/ action=remove&ticked={member}",
    "POST people/requests/ let_in=1&ticked={request}",
    "POST schedule/show/ readings={open_date}",
    "POST schedule/term/ repeat=listed&listed_days={day}&hour=9:00&leading=rotate"
    "&leaders={member}&save=1",
    "POST write/save/ text=Hello&seal={seal}",
    "POST /account/tokens/{token}/revoke/",
    'POST /api/v1/posts/{own_post}/comments "text": "Hello", "parent": {comment}',
    'PATCH /api/v1/readings/{own_reading} "leader": "lee@example.org"',
    "GET announce/?paper={paper}",
    "GET posts/{own_post}/comments/?parent={comment}",
    "GET search/?q=zebra&person={member}",
    "GET papers/merge/?keep={own_paper}&q=zebra",
]


@pytest.fixture
def world():
    """Public, where the other admin could learn the most ids."""
    return World("public")


def test_an_id_in_an_address_is_not_found(world):
    walker = Walker(world)
    names_a_row = re.compile(r"\{(?!year|month)")
    for line in TABLE:
        if names_a_row.search(line.path) and line.url(world.ids).startswith("/g/"):
            answer = walker.ask(line, "other admin", slug="other")
            # A request to swap lapses by itself, so one that is not there is no error.
            expected = 302 if line.path.startswith("swaps/") else 404
            assert (answer.status, answer.has_written) == (expected, False), answer


def test_an_id_in_a_form_is_not_taken(world):
    oz = world.outsider
    reading = cast.make_reading(oz.group, leader=oz)
    world.name(own_reading=reading, own_paper=reading.papers[0], own_post=cast.make_post(oz))
    walker = Walker(world)
    for row in IN_FORMS_AND_SECOND_PLACES:
        verb, *rest = row.split(maxsplit=2)
        answer = walker.ask(Line(verb, "admin", *rest), "other admin", slug="other")
        assert markers_in(answer.text) <= {"xxothergroup"}, answer
        assert not answer.has_written, answer


def test_a_feed_key_opens_only_its_own_group(world, client):
    key = Member.objects.get(pk=world.outsider.pk).feed_key
    assert client.get(f"/g/other/feed/{key}/").status_code == 200
    assert client.get(f"/g/lab/feed/{key}/").status_code == 404
