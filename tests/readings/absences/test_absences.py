from datetime import date, timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from posts.standing import standings
from readings.absences import actions
from readings.actions import change_reading
from tests import cast
from tests.readings.moments import new_york
from tests.readings.pages import submit, url

pytestmark = pytest.mark.usefixtures("monday")


def owes(member, reading):
    return any(standing.is_owed for standing in standings([reading], [member]))


def test_a_member_who_skips_a_week_owes_nothing_until_they_undo_it(signed_in, member, reading):
    signed_in(member).post(url("skip", reading.pk))
    assert not owes(member, reading)
    signed_in(member).post(url("skip", reading.pk), {"undo": "1"})
    assert owes(member, reading)


def test_a_span_covers_meetings_by_the_groups_own_days(signed_in, group, member):
    inside = cast.make_reading(group, meets_at=new_york("2027-03-11 23:00"))
    outside = cast.make_reading(group, meets_at=new_york("2027-03-12 00:30"))
    submit(signed_in(member).get(url("away")), first_day="2027-03-05", last_day="2027-03-11")
    assert (owes(member, inside), owes(member, outside)) == (False, True)


def test_a_leader_who_goes_away_is_pointed_to_swapping(signed_in, leader, reading):
    actions.go_away(actor=leader, first_day=reading.day, last_day=reading.day)
    assert url("swap", reading.pk) in signed_in(leader).get(url("away")).text


def test_only_an_admin_excuses_another_or_the_past(group, admin, member, peer):
    past = cast.make_reading(group, days=-3)
    with pytest.raises(ValidationError):
        actions.skip_reading(actor=member, reading=past)
    with pytest.raises(ValidationError):
        actions.go_away(actor=member, first_day=past.day, last_day=past.day)
    with pytest.raises(PermissionDenied):
        actions.excuse_member(actor=peer, reading=past, member=member, is_excused=True)
    actions.excuse_member(actor=admin, reading=past, member=member, is_excused=True)
    assert member.absences.get().covers(past)


def test_coming_back_early_keeps_the_days_already_away(signed_in, member, peer, time_machine):
    absence = actions.go_away(actor=member, first_day=date(2027, 3, 2), last_day=date(2027, 4, 1))
    time_machine.move_to(new_york("2027-03-10 12:00"))
    assert signed_in(peer).post(url("come_back", absence.pk)).status_code == 404
    signed_in(member).post(url("come_back", absence.pk))
    assert member.absences.get().last_day == date(2027, 3, 9)


def test_the_leader_extends_for_everyone_or_for_one(signed_in, leader, member, reading):
    page = signed_in(leader).get(url("extend", reading.pk))
    submit(page, step="claim", due="2027-03-04T12:00")
    submit(page, member=member.pk, due="2027-03-08T12:00")
    reading.refresh_from_db()
    assert reading.claim_due == new_york("2027-03-04 12:00")
    assert member.extensions.get(step="commentary").due == new_york("2027-03-08 12:00")
    assert "Choose a time after" in submit(page, member=member.pk, due="2027-03-01T12:00").text


def test_an_extension_moves_with_the_meeting(signed_in, leader, member, reading):
    due = new_york("2027-03-08 12:00")
    extension = actions.extend_deadline(
        actor=leader, reading=reading, step="commentary", due=due, member=member
    )
    change_reading(actor=leader, reading=reading, meets_at=reading.meets_at + timedelta(days=7))
    assert member.extensions.get().due == new_york("2027-03-15 12:00")
    assert signed_in(member).post(url("withdraw_extension", extension.pk)).status_code == 403
    signed_in(leader).post(url("withdraw_extension", extension.pk))
    assert not member.extensions.exists()
