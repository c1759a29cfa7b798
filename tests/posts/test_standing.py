from datetime import timedelta

import pytest
from django.utils import timezone

from posts.standing import standings
from readings.models import Absence, Extension
from tests import cast

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


@pytest.fixture(autouse=True)
def _on_the_minute(time_machine):
    time_machine.move_to(timezone.now().replace(second=0, microsecond=0), tick=False)


@pytest.fixture
def past(group, leader):
    return cast.make_reading(group, days=-1, leader=leader)


def states(reading, member):
    return [each.state for each in standings([reading], [member])]


def offered(member, *readings):
    steps = standings(readings, [member])
    return [(each.reading, each.step) for each in steps if each.is_worth_doing]


def test_steps_are_open_and_then_missing(reading, past, member):
    assert states(reading, member) == ["open", "open", "not_owed"]
    assert states(past, member) == ["missing", "missing", "not_owed"]


@pytest.mark.parametrize(("after", "state"), [(MINUTE / 2, "on_time"), (MINUTE, "late")])
def test_a_deadline_lasts_to_the_end_of_its_minute(past, member, after, state):
    cast.make_post(member, reading=past, published_at=past.commentary_due + after)
    assert states(past, member)[1] == state


def test_a_commentary_settles_the_claim(reading, member):
    cast.make_post(member, reading=reading)
    assert states(reading, member)[:2] == ["on_time", "on_time"]


def test_a_second_post_does_not_make_the_first_late(past, member):
    cast.make_post(member, reading=past, published_at=past.commentary_due - MINUTE)
    cast.make_post(member, reading=past)
    assert states(past, member)[1] == "on_time"


def test_drafts_and_deleted_posts_do_not_count(past, member):
    cast.make_post(member, reading=past, published_at=None)
    cast.make_post(member, reading=past, deleted_at=timezone.now())
    assert states(past, member)[1] == "missing"


def test_who_owes_nothing(group, past, leader, admin):
    newcomer = cast.make_member(group, "Nia New", takes_part_from=timezone.now())
    stopped = cast.make_member(group, "Sam Stop", takes_part_until=past.claim_due - DAY)
    for person in (leader, admin, newcomer, stopped):
        assert set(states(past, person)) == {"not_owed"}


@pytest.mark.parametrize("change", ["cancelled", "planned", "recorded afterwards"])
def test_readings_for_which_nobody_owes(past, member, change):
    if change == "recorded afterwards":
        past.announced_at = timezone.now()
    else:
        past.status = change
    assert set(states(past, member)) == {"not_owed"}


def test_absences_excuse(past, member, peer):
    Absence.objects.create(member=member, reading=past)
    Absence.objects.create(member=peer, first_day=past.day, last_day=past.day)
    assert states(past, member)[:2] == states(past, peer)[:2] == ["excused", "excused"]


def test_an_extension_is_one_members_own(past, member, peer):
    Extension.objects.create(
        reading=past, member=member, step="commentary", due=timezone.now() + DAY
    )
    assert (states(past, member)[1], states(past, peer)[1]) == ("open", "missing")


def test_overlapping_weeks_both_offer_their_steps(reading, past, member):
    assert offered(member, past, reading) == [
        (past, "reflection"),
        (reading, "claim"),
        (reading, "commentary"),
    ]


def test_nothing_is_offered_for_a_skipped_or_an_old_week(group, reading, member):
    Absence.objects.create(member=member, reading=reading)
    assert offered(member, reading, cast.make_reading(group, days=-9)) == []


def test_queries_do_not_grow(group, member, peer, django_assert_num_queries):
    readings = [cast.make_reading(group, days=days) for days in range(6)]
    Absence.objects.create(member=peer, first_day=readings[0].day, last_day=readings[2].day)
    with django_assert_num_queries(4):
        assert len([each.state for each in standings(readings, [member, peer])]) == 36
