from datetime import timedelta

import pytest
from django.utils import timezone

from readinggroup.groups.viewer import Viewer
from readinggroup.outbox.models import Message
from readings import actions
from readings.models import Reading
from readings.notices import chats
from readings.tasks import announce_due
from readings.this_week import this_week
from tests import cast

from .moments import NOW, new_york

pytestmark = pytest.mark.usefixtures("monday")

THURSDAY = new_york("2027-03-11 16:00")


@pytest.fixture
def announce(leader, member):
    def call(**details):
        details = {"papers": ["Counting Sheep"], "meets_at": THURSDAY} | details
        return actions.announce_reading(actor=leader, **details)

    return call


@pytest.fixture
def inbox(deliver, member):
    """The member's new mail, after a sweep that runs twice."""

    def fetch():
        announce_due()
        announce_due()
        return [mail for mail in deliver() if mail.to == [member.email]]

    return fetch


def subjects(mails):
    return [mail.subject for mail in mails]


def test_the_announcement_writes_itself_in_the_readers_zone(announce, inbox, member):
    member.user.time_zone = "Europe/Paris"
    member.user.save()
    reading = announce(note="Mind $k^3$ & <b>.", call_url="https://call.example/42")
    [mail] = inbox()
    assert mail.subject == "Thu 11 Mar: Counting Sheep"
    for text in ["10:00 pm CET", "Room 6115", "Lee Leader", "https://call.example/42"]:
        assert text in mail.body
        assert text in mail.alternatives[0].content
    assert "Claim: by Tue 9 Mar, 5:59 am CET" in mail.body
    assert "Mind $k^3$ & <b>." in mail.body
    assert "Mind $k^3$ &amp; &lt;b&gt;." in mail.alternatives[0].content
    assert reading.get_absolute_url() + "#next" in mail.body


def test_a_journal_clubs_announcement_asks_for_nothing(announce, inbox):
    announce(claim_mode="off", commentary_mode="off", reflection_mode="off")
    [mail] = inbox()
    assert "claim" not in mail.body.lower()
    assert "commentary" not in mail.body.lower()


def test_an_announcement_waits_for_the_papers_title(announce, inbox, leader):
    reading = announce(papers=["https://arxiv.org/abs/2101.00001"])
    actions.change_reading(actor=leader, reading=reading, place="Room 2")
    assert inbox() == []
    reading.group.papers.update(title="Found at Last")
    [mail] = inbox()
    assert mail.subject == "Thu 11 Mar: Found at Last"
    assert "Room 2" in mail.body
    assert inbox() == []


def test_several_quick_changes_send_one_notice_with_the_last_word(announce, inbox, leader):
    reading = announce()
    inbox()
    actions.change_reading(actor=leader, reading=reading, place="Room 2")
    actions.change_reading(actor=leader, reading=reading, meets_at=THURSDAY + timedelta(hours=1))
    [mail] = inbox()
    assert mail.subject == "Changed: Counting Sheep, Thu 11 Mar, 5:00 pm EST"
    assert "Room 2" in mail.body


def test_a_new_focus_paper_is_announced(announce, inbox, leader):
    reading = announce()
    inbox()
    actions.change_reading(actor=leader, reading=reading, papers=["counting sheep"])
    assert inbox() == []
    actions.change_reading(actor=leader, reading=reading, papers=["Herding Cats"])
    assert subjects(inbox()) == ["Updated for Thu 11 Mar: Herding Cats"]


def test_a_cancellation_overtakes_mail_that_has_not_gone(announce, inbox, leader):
    actions.cancel_reading(actor=leader, reading=announce(), reason="Snow")
    [mail] = inbox()
    assert mail.subject == "Cancelled: the meeting on Thu 11 Mar"
    assert "Snow" in mail.body


def test_a_mistyped_past_date_is_announced_once_corrected(announce, inbox, leader):
    reading = announce(meets_at=THURSDAY - timedelta(days=365))
    assert inbox() == []
    actions.change_reading(actor=leader, reading=reading, meets_at=THURSDAY)
    assert subjects(inbox()) == ["Thu 11 Mar: Counting Sheep"]


def test_skipping_a_distant_planned_week_tells_only_its_leader(admin, leader, member, deliver):
    far = actions.plan_reading(actor=leader, meets_at=NOW + timedelta(days=30))
    actions.cancel_reading(actor=admin, reading=far)
    assert [mail.to for mail in deliver()] == [[leader.email]]
    near = actions.plan_reading(actor=leader, meets_at=NOW + timedelta(days=2))
    actions.cancel_reading(actor=admin, reading=near)
    assert len(deliver()) == 3


def said(composer, reading, notice):
    with timezone.override(None):
        message = composer.compose(group_id=reading.group_id, reading_id=reading.pk, notice=notice)
    return message and message.chat


def test_chat_hears_of_it_without_the_call_link(announce, group, leader):
    group.chat_service, group.chat_webhook = "slack", "https://chat.example/hook"
    group.save()
    reading = announce(place="Room 1 or https://call.example/42 code 77")
    assert Message.objects.filter(channel="chat").count() == 1
    chat = said(chats.announcement, reading, notice=1)
    assert chat.text == "Counting Sheep, led by Lee Leader: Thu 11 Mar, 4:00 pm EST · Room 1 or"
    actions.cancel_reading(actor=leader, reading=reading, reason="Snow")
    assert said(chats.announcement, reading, notice=1) is None
    chat = said(chats.cancellation, reading, notice=2)
    assert chat.text == "The meeting on Thu 11 Mar, 4:00 pm EST is cancelled. Snow"


class TestPlannedReadings:
    @pytest.fixture
    def plan(self, admin):
        def call(title, day):
            meets_at = new_york(f"2027-03-{day} 16:00")
            return actions.plan_reading(actor=admin, papers=[title], meets_at=meets_at)

        return call

    @pytest.fixture
    def inbox_at(self, inbox, time_machine):
        def fetch(moment):
            time_machine.move_to(new_york(f"2027-03-{moment}"), tick=False)
            return subjects(inbox())

        return fetch

    def test_each_is_announced_when_the_meeting_before_it_ends(self, plan, inbox_at):
        plan("Second", 18), plan("First", 11), plan("Third", 25)
        assert inbox_at("04 15:59") == []
        assert inbox_at("04 16:00") == ["Thu 11 Mar: First"]
        assert inbox_at("11 16:59") == []
        assert inbox_at("11 17:00") == ["Thu 18 Mar: Second"]
        assert inbox_at("18 17:00") == ["Thu 25 Mar: Third"]

    def test_one_planned_at_short_notice_stays_quiet_for_a_day(self, plan, inbox_at):
        plan("Soon", "04")
        assert inbox_at("02 08:59") == []
        assert inbox_at("02 09:00") == ["Thu 4 Mar: Soon"]

    def test_a_cancelled_week_is_passed_over(self, plan, admin, inbox_at):
        _first, skipped, _third = plan("First", 11), plan("Second", 18), plan("Third", 25)
        actions.cancel_reading(actor=admin, reading=skipped)
        inbox_at("05 09:00")
        assert inbox_at("11 17:00") == ["Thu 25 Mar: Third"]

    def test_one_without_a_paper_waits(self, admin, inbox_at):
        actions.plan_reading(actor=admin, meets_at=THURSDAY)
        assert inbox_at("10 09:00") == []

    def test_after_downtime_only_what_is_still_to_come_goes(self, plan, inbox_at):
        plan("First", 11), plan("Second", 18)
        assert inbox_at("12 09:00") == ["Thu 18 Mar: Second"]

    def test_an_archived_group_announces_nothing(self, plan, group, inbox_at):
        plan("First", 11)
        group.archived_at = NOW
        group.save()
        assert inbox_at("10 09:00") == []

    def test_an_idle_sweep_makes_three_queries(self, plan, django_assert_num_queries):
        plan("First", 11)
        with django_assert_num_queries(3):
            announce_due()


def test_a_departed_leaders_coming_dates_open_again(group, leader, reading):
    past = cast.make_reading(group, days=-2, leader=leader)
    leader.removed_at = NOW
    leader.save()
    announce_due()
    assert Reading.objects.get(pk=reading.pk).is_open
    assert leader.leads.get() == past


@pytest.mark.parametrize(
    ("moment", "title"),
    [("04 23:59", "First"), ("05 00:00", "Third"), ("30 12:00", "Third")],
)
def test_this_week_is_the_next_meeting_until_its_day_ends(group, time_machine, moment, title):
    cast.make_reading(group, "First", meets_at=new_york("2027-03-04 16:00"))
    cast.make_reading(group, "Second", meets_at=THURSDAY, status="cancelled")
    cast.make_reading(group, "Third", meets_at=new_york("2027-03-18 16:00"))
    time_machine.move_to(new_york(f"2027-03-{moment}"))
    assert str(this_week(Viewer.of(cast.make_member(group, "Val Viewer")))) == title
