import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from readings.absences.actions import skip_reading
from readings.models import Reading
from tests import cast
from tests.readings.pages import submit, url


@pytest.fixture
def go_public(group):
    def change():
        group.privacy = "schedule"
        group.save()

    return change


def test_past_readings_are_paged_newest_first(signed_in, group, member, reading):
    for week in range(1, 32):
        cast.make_reading(group, f"Paper {week:02}", days=-7 * week)
    client = signed_in(member)
    first, second = client.get(url("past")).text, client.get(url("past") + "?page=2").text
    assert first.index("Paper 01") < first.index("Paper 30")
    assert ("Paper 31" in first, "Paper 31" in second, "Sheep" in first) == (False, True, False)
    assert "Sheep" in client.get(url("schedule")).text


def test_a_public_schedule_keeps_the_groups_secrets(client, group, leader, member, go_public):
    go_public()
    call = "https://call.example/42"
    reading = cast.make_reading(group, leader=leader, call_url=call, place=f"Room 1 {call}")
    skip_reading(actor=member, reading=reading)
    text = client.get(url("schedule")).text
    assert all(shown in text for shown in ["Sheep", "Room 1", leader.name])
    assert not any(secret in text for secret in ["call.example", "@example.org", "Mia", "away"])


@pytest.mark.parametrize(
    ("place", "public"),
    [
        ("Room 3.14, St. Mary's", "Room 3.14, St. Mary's"),
        ("Room 1 (zoom.example/j/42, code 7)", "Room 1"),
        ("Ask kim@example.org", "Ask"),
    ],
)
def test_a_public_place_ends_where_a_link_starts(place, public):
    assert Reading(place=place).public_place == public


def test_an_admin_chooses_which_private_plans_to_show(signed_in, client, admin, reading, go_public):
    cast.make_reading(admin.group, "Kept Back", days=12)
    past = cast.make_reading(admin.group, "Old Secret", days=-7)
    go_public()
    assert "Sheep" not in client.get(url("schedule")).text
    assert url("show_to_public") in signed_in(admin).get(url("schedule")).text
    page = signed_in(admin).get(url("show_to_public"))
    submit(page, readings=[past.pk])
    submit(page, readings=[reading.pk])
    text = client.get(url("schedule")).text + client.get(url("past")).text
    assert ("Sheep" in text, "Kept Back" in text, "Old Secret" in text) == (True, False, False)


def test_queries_do_not_grow_with_the_schedule(signed_in, group, leader, reading):
    client = signed_in(leader)

    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(url("schedule"))
        return len(made)

    queries()
    few = queries()
    for week in range(1, 6):
        cast.make_reading(group, f"Paper {week}", days=7 * week, leader=leader)
    assert queries() == few
