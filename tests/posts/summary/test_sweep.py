from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from posts.summary import actions
from posts.summary.tasks import draft_due
from readings.models import Absence, Reading
from tests import cast


@pytest.fixture
def sweep(db, deliver):
    def run():
        draft_due()
        draft_due()
        return deliver()

    return run


def after_deadline(reading):
    return time_machine.travel(reading.commentary_due + timedelta(seconds=5))


def test_the_leader_is_mailed_once_when_the_deadline_passes(sweep, reading, leader, peer, naps):
    cast.make_claim(reading, peer, "Owls at Noon")
    assert sweep() == []
    with after_deadline(reading):
        (mail,) = sweep()
        assert sweep() == []
    assert mail.to == [leader.email]
    assert "- Replay During Naps (Mia Member)" in mail.body
    assert "No write-up yet: Pat Peer" in mail.body


def test_the_draft_comes_early_once_everyone_is_in_or_away(sweep, reading, peer, admin, naps):
    assert sweep() == []
    Absence.objects.create(member=peer, reading=reading)
    assert len(sweep()) == 1


def test_the_draft_comes_when_the_last_to_owe_goes_away_for_a_span(sweep, reading, peer, naps):
    assert sweep() == []
    Absence.objects.create(member=peer, first_day=reading.day, last_day=reading.day)
    assert len(sweep()) == 1


@pytest.mark.parametrize("field", ["removed_at", "takes_part_until"])
def test_the_draft_comes_when_the_last_to_owe_leaves(sweep, peer, naps, field):
    assert sweep() == []
    setattr(peer, field, timezone.now())
    peer.save()
    assert len(sweep()) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"status": "cancelled"},
        {"status": "planned"},
        {"commentary_mode": "off"},
        {"commentary_mode": "optional"},
        {"leader": None, "needs_leader": False},
    ],
)
def test_no_pointless_mail(sweep, reading, admin, change):
    Reading.objects.update(**change)
    with after_deadline(reading):
        assert sweep() == []


def test_admins_stand_in_for_a_missing_leader(sweep, reading, admin):
    Reading.objects.update(leader=None)
    with after_deadline(reading):
        assert [mail.to for mail in sweep()] == [[admin.email]]


def test_no_mail_after_the_meeting_or_once_published(sweep, reading, leader, naps):
    with time_machine.travel(reading.meets_at + timedelta(minutes=1)):
        assert sweep() == []
    actions.publish_summary(actor=leader, reading=reading)
    assert sweep() == []


def test_an_idle_sweep_is_one_query(peer, naps, django_assert_num_queries):
    draft_due()
    with django_assert_num_queries(1):
        draft_due()
