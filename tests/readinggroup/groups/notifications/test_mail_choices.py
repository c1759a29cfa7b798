from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify
from readinggroup.groups.notifications.composers import member_mail
from readinggroup.groups.notifications.unsubscribe import POSTS, link_for
from readinggroup.outbox.messages import Mail
from tests.readings.pages import submit


@member_mail("test_zone_report")
def zone_report(member):
    return Mail(timezone.get_current_timezone_name(), "outbox/mail")


def tell(*members, key="news"):
    expires_at = timezone.now() + timedelta(days=1)
    notify(members=members, key=key, composer=zone_report, expires_at=expires_at)


def test_each_member_reads_in_their_own_zone(member, peer, deliver):
    member.user.time_zone = "Asia/Tokyo"
    member.user.save()
    tell(member, peer)
    sent = {mail.to[0]: mail.subject for mail in deliver()}
    assert sent == {member.email: "Asia/Tokyo", peer.email: "America/New_York"}
    assert timezone.get_current_timezone_name() == "UTC"


@pytest.mark.parametrize(
    "change", [{"removed_at": timezone.now()}, {"gets_mail": False}, {"user": None}]
)
def test_queued_mail_is_dropped_if_the_member_can_no_longer_have_it(member, deliver, change):
    tell(member)
    Member.objects.update(**change)
    assert deliver() == []


def test_queued_mail_follows_a_change_of_address(member, deliver):
    tell(member)
    Member.objects.update(email="new@example.org")
    assert deliver()[0].to == ["new@example.org"]


def test_one_click_unsubscribes_but_a_scanner_does_not(member, peer, deliver):
    tell(member)
    link = deliver()[0].extra_headers["List-Unsubscribe"].strip("<>")
    provider = Client(enforce_csrf_checks=True)
    assert (provider.head(link).status_code, provider.get(link).status_code) == (200, 200)
    tell(member, key="second")
    assert len(deliver()) == 1

    assert provider.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tell(member, peer, key="third")
    assert [mail.to for mail in deliver()] == [[peer.email]]


def test_unsubscribing_from_the_digest_keeps_reminders(member, client):
    client.post(link_for(member, POSTS))
    member.refresh_from_db()
    assert (member.gets_mail, member.post_mail) == (True, "never")
    client.post(link_for(member, POSTS), {"everything": ""})
    member.refresh_from_db()
    assert not member.gets_mail


def test_a_link_cannot_be_turned_to_another_member(member, peer, client):
    forged = link_for(member).replace(f"/{member.pk}-", f"/{peer.pk}-")
    assert client.post(forged).status_code == 404


def test_a_member_chooses_what_they_get(member, signed_in):
    browser = signed_in(member)
    assert browser.post("/g/lab/mail/", {"post_mail": "hourly"}).status_code == 200
    browser.post("/g/lab/mail/", {"post_mail": "at_once", "gets_mail": "on"})
    member.refresh_from_db()
    assert (member.gets_mail, member.post_mail) == (True, "at_once")


def test_an_old_tab_does_not_undo_an_unsubscription(member, signed_in):
    page = signed_in(member).get("/g/lab/mail/")
    Member.objects.update(gets_mail=False)
    submit(page, post_mail="at_once")
    assert Member.objects.values_list("gets_mail", "post_mail").get() == (False, "at_once")
