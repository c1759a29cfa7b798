"""An address that nobody has proved may be a stranger's."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from posts.actions import publish_post
from posts.progress.tasks import remind_due
from readinggroup.accounts.actions import prove_address
from readinggroup.accounts.models import User
from readings.actions import announce_reading

TYPO = "zoe@exmaple.org"
PRIVATE = ["call.example.org", "Room 6115", "Bring biscuits", "Lee Leader", "A secret"]


@pytest.fixture(params=["invited", "joined by a copied link"])
def zoe(request, group):
    user = None if request.param == "invited" else User.objects.create(unproved_email=TYPO)
    since = timezone.now() - timedelta(days=1)
    return group.members.create(
        name="Zoe",
        email=TYPO,
        user=user,
        invited_at=since,
        takes_part_from=since,
        post_mail="at_once",
    )


def announce(leader):
    return announce_reading(
        actor=leader,
        papers=["Counting Sheep"],
        meets_at=timezone.now() + timedelta(days=6),
        call_url="https://call.example.org/1",
        note="Bring biscuits",
    )


def to_zoe(mails):
    return [mail for mail in mails if mail.to == [TYPO]]


def test_it_gets_the_title_the_date_and_how_to_accept_and_nothing_else(zoe, leader, deliver):
    reading = announce(leader)
    publish_post(actor=leader, kind="note", text="A secret, @Zoe")
    remind_due()
    [mail] = to_zoe(deliver())
    whole = mail.body + mail.alternatives[0].content
    assert "Counting Sheep" in mail.body
    assert f" {reading.day.day} " in mail.body
    assert ("Confirm your address" if zoe.user else "Accept the invitation") in mail.body
    assert [words for words in PRIVATE if words in whole] == []

    for moment in (reading.claim_due, reading.commentary_due, reading.meets_at):
        with time_machine.travel(moment - timedelta(minutes=30)):
            remind_due()
            assert to_zoe(deliver()) == []


def test_it_gets_nothing_once_the_invitation_has_expired(zoe, leader, deliver):
    with time_machine.travel(timezone.now() + timedelta(days=14)):
        announce(leader)
        assert [mail.to for mail in deliver()] == [[leader.email]]


def test_once_it_is_proved_it_gets_everything(zoe, leader, deliver):
    announce(leader)
    zoe.user = prove_address(TYPO)
    zoe.save()
    [mail] = to_zoe(deliver())
    assert "https://call.example.org/1" in mail.body
