import io
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta
from itertools import product

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from posts.progress import reminders, tasks
from posts.progress.mails.reminders import deadline_notice
from posts.progress.models import Round
from readinggroup.groups.models import Group
from readinggroup.groups.roster.actions import set_taking_part
from readinggroup.groups.roster.importing import add_people
from readinggroup.groups.roster.reading import read_roster
from readinggroup.outbox.delivery import deliver
from readinggroup.outbox.models import Message
from readings.absences.actions import extend_deadline, go_away, skip_reading, unskip_reading
from readings.actions import (
    announce_reading,
    cancel_reading,
    change_reading,
    claim_paper,
    withdraw_claim,
)
from readings.models import Reading
from tests import cast

from .conftest import recipients

SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), timedelta(days=1)
NOTICE = 12 * HOUR
CHANGED = "Your deadline has changed: Counting Sheep with Topic Models"


def subjects(mails):
    return [mail.subject for mail in mails]


def test_only_those_who_owe_are_reminded_and_only_once(reading, admin, member, peer, sweep):
    cast.make_claim(reading, peer, "Goats as Outliers")
    skipper = cast.make_member(reading.group, "Sky Skipper")
    skip_reading(actor=skipper, reading=reading)
    assert sweep(reading.claim_due - NOTICE - SECOND) == []
    [mail] = sweep(reading.claim_due - NOTICE)
    assert mail.to == [member.email]
    assert mail.subject == "Claim a related paper by Wed 3 Feb, 12:00 pm EST"
    assert f"http://testserver{reading.get_absolute_url()}#next" in mail.body
    assert sweep(reading.claim_due - HOUR) == []
    assert recipients(sweep(reading.commentary_due - NOTICE)) == ["mia", "pat"]


def test_an_optional_step_has_no_reminder(group, member, sweep):
    reading = cast.make_reading(group, days=-1)
    assert sweep(reading.reflection_due - HOUR) == []
    Reading.objects.update(reflection_mode="expected")
    assert "reflection" in sweep()[0].subject


def test_a_group_sets_its_own_notice(reading, member, outsider, sweep):
    Group.objects.filter(slug="other").update(reminder_hours=24)
    cast.make_reading(outsider.group)
    assert recipients(sweep(reading.claim_due - DAY)) == ["oz"]
    assert recipients(sweep(reading.claim_due - NOTICE)) == ["mia"]


def test_work_done_while_the_reminder_waits_withdraws_it(reading, member, time_machine, deliver):
    time_machine.move_to(reading.claim_due - HOUR)
    tasks.remind_due()
    cast.make_claim(reading, member, "Goats as Outliers")
    assert (Message.objects.count(), deliver()) == (1, [])


def test_a_late_announcement_stands_in_for_the_reminder(reading, member, sweep):
    Reading.objects.update(announced_at=reading.claim_due - 11 * HOUR)
    assert sweep(reading.claim_due - 10 * HOUR) == []
    assert recipients(sweep(reading.commentary_due - NOTICE)) == ["mia"]


def test_after_downtime_only_what_is_still_useful_goes(reading, member, sweep):
    [mail] = sweep(reading.commentary_due - HOUR)
    assert "commentary" in mail.subject


def test_a_new_day_for_a_deadline_brings_a_new_reminder_but_a_new_hour_does_not(
    reading, leader, member, sweep
):
    assert len(sweep(reading.claim_due - NOTICE)) == 1
    change_reading(actor=leader, reading=reading, claim_due=reading.claim_due + HOUR)
    assert subjects(sweep(reading.claim_due - HOUR)) == [CHANGED]
    change_reading(actor=leader, reading=reading, claim_due=reading.claim_due + DAY)
    assert subjects(sweep()) == [CHANGED]
    assert len(sweep(reading.claim_due + DAY - NOTICE)) == 1


def test_an_extension_moves_one_members_reminder(reading, leader, member, peer, sweep):
    due = reading.claim_due + DAY
    extend_deadline(actor=leader, reading=reading, step="claim", due=due, member=member)
    assert subjects(sweep()) == [CHANGED]
    assert recipients(sweep(reading.claim_due - NOTICE)) == ["pat"]
    assert recipients(sweep(due - NOTICE)) == ["mia"]


def test_an_archived_group_is_left_in_peace(reading, member, sweep):
    Group.objects.update(archived_at=timezone.now())
    assert sweep(reading.claim_due - HOUR) == sweep(reading.meets_at - HOUR) == []


def test_reminders_keep_local_time_across_a_clock_change(group, leader, member, sweep):
    group.weekday, group.hour = 6, time(18)
    meetings = [
        announce_reading(
            actor=leader,
            papers=[f"Sheep, part {day}"],
            meets_at=datetime.combine(date(2027, 3, day), group.hour, group.zone),
        )
        for day in (7, 14)
    ]
    assert [meeting.meets_at.astimezone(UTC).hour for meeting in meetings] == [23, 22]
    sweep()
    got = []
    for day, hour in product(range(3, 15), (17, 21, 22)):
        now = datetime(2027, 3, day, hour, 30, tzinfo=UTC)
        got += [mail.subject for mail in sweep(now) if mail.to == [member.email]]
    assert got == [
        "Claim a related paper by Thu 4 Mar, 11:59 pm EST",
        "Your commentary is due Sat 6 Mar, 11:59 pm EST",
        "Today at 6:00 pm EST: Sheep, part 7",
        "Claim a related paper by Thu 11 Mar, 11:59 pm EST",
        "Your commentary is due Sat 13 Mar, 11:59 pm EST",
        "Today at 6:00 pm EDT: Sheep, part 14",
    ]


def test_no_reminder_for_a_past_or_a_cancelled_meeting(group, leader, member, sweep):
    corrected, cancelled = (
        announce_reading(actor=leader, papers=[title], meets_at=timezone.now() + days * DAY)
        for title, days in [("Sheep", 5), ("Goats", 6)]
    )
    sweep()
    change_reading(actor=leader, reading=corrected, meets_at=timezone.now() - 8 * DAY)
    cancel_reading(actor=leader, reading=cancelled)
    mails = [mail for _ in range(9 * 4) for mail in sweep(timezone.now() + 6 * HOUR)]
    [notice] = [mail for mail in mails if mail.to == [member.email]]
    assert "Cancelled: Goats" in notice.body


@pytest.mark.django_db(transaction=True)
def test_one_sweep_delivered_three_times_to_two_workers(reading, member, peer, time_machine, smtp):
    def work(_):
        tasks.remind_due()
        deliver()
        connection.close()

    time_machine.move_to(reading.claim_due - HOUR)
    with ThreadPoolExecutor(2) as workers:
        list(workers.map(work, range(3)))
    assert sorted(smtp.recipients) == [member.email, peer.email]


def test_a_bad_group_does_not_block_the_rest(reading, member, outsider, sweep):
    cast.make_reading(outsider.group)
    Group.objects.filter(slug="other").update(time_zone="Nowhere/Land")
    assert recipients(sweep(reading.claim_due - HOUR)) == ["mia"]


def test_the_days_mail_waits_for_the_summary_and_carries_it(reading, leader, member, sweep):
    assert sweep(reading.meets_at - 4 * HOUR) == []
    [prompt] = sweep(reading.meets_at - 3 * HOUR)
    assert (prompt.to, prompt.subject) == ([leader.email], "The summary is not published yet")
    cast.make_post(leader, "Sheep grow as $k^3$.", reading=reading, kind="summary")
    mails = sweep()
    assert recipients(mails) == ["lee", "mia"]
    assert "Sheep grow as $k^3$." in mails[0].body
    assert mails[0].alternatives[0].content.count("k^3") == 1
    assert sweep(reading.meets_at - HOUR) == []


def test_the_days_mail_goes_without_a_summary_at_last(reading, member, sweep):
    sweep(reading.meets_at - 2 * HOUR)
    assert recipients(sweep(reading.meets_at - HOUR)) == ["lee", "mia"]


def test_a_journal_club_gets_only_the_days_mail(group, leader, member, sweep):
    off = {f"{step}_mode": "off" for step in ("claim", "commentary", "reflection")}
    reading = cast.make_reading(group, leader=leader, **off)
    assert sweep(reading.claim_due - HOUR) == []
    assert recipients(sweep(reading.meets_at - 6 * HOUR)) == ["lee", "mia"]
    assert sweep(reading.meets_at - HOUR) == []


def test_admins_hear_of_an_open_date_after_a_days_grace(group, admin, member, sweep):
    cast.make_reading(group, None, days=9, status="planned")
    cast.make_reading(group, None, days=10, status="planned", needs_leader=False)
    assert sweep() == []
    [mail] = sweep(timezone.now() + DAY)
    assert (mail.to, mail.subject) == ([admin.email], "Wednesday 10 February needs a leader")


def test_each_leader_in_turn_is_asked_for_a_paper_until_there_is_one(group, leader, member, sweep):
    planned = cast.make_reading(group, None, days=8, status="planned", leader=leader)
    sweep()
    assert recipients(sweep(timezone.now() + DAY)) == ["lee"]
    Reading.objects.update(leader=member)
    sweep()
    assert recipients(sweep(timezone.now() + DAY)) == ["mia"]
    Reading.objects.update(leader=cast.make_member(group, "Nia New"))
    sweep()
    planned.focus.create(paper=cast.make_paper(group, "Goats as Outliers"))
    assert sweep(timezone.now() + DAY) == []


def test_the_chat_hears_of_a_deadline_and_of_nobody(reading, member, time_machine):
    Group.objects.update(chat_service="slack", chat_webhook="https://chat.invalid/hook")
    time_machine.move_to(reading.claim_due - HOUR)
    tasks.remind_due()
    [row] = Message.objects.filter(channel="chat")
    with timezone.override(None):
        text = deadline_notice.compose(**row.arguments).chat.text
    assert text == "Claims for “Counting Sheep with Topic Models” are due Wed 3 Feb, 12:00 pm EST."


def test_an_idle_sweep_only_reads(reading, member, sweep, django_assert_max_num_queries):
    cast.make_post(member)
    sweep(reading.claim_due - HOUR)
    with django_assert_max_num_queries(12) as queries:
        tasks.remind_due()
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_past_rounds_are_forgotten(reading, member, sweep):
    sweep(reading.claim_due - HOUR)
    sweep(reading.commentary_due - HOUR)
    reminders.forget_past_rounds()
    assert Round.objects.get().occasion == "commentary"


def test_groups_swept_together_hear_only_of_their_own_readings(reading, member, outsider, sweep):
    cast.make_reading(outsider.group, "Goats as Outliers")
    mails = sweep(reading.claim_due - HOUR) + sweep(reading.meets_at - HOUR)
    assert recipients(mail for mail in mails if "Goats" in mail.body) == ["oz", "oz"]
    assert Message.objects.count() == len(mails)


def test_those_who_skip_or_are_away_get_no_mail_on_the_day(reading, member, peer, sweep):
    skip_reading(actor=member, reading=reading)
    go_away(actor=peer, first_day=reading.day - DAY, last_day=reading.day)
    sweep(reading.meets_at - 2 * HOUR)
    assert recipients(sweep(reading.meets_at - HOUR)) == ["lee"]


def joins(admin, reading, member, peer):
    yield
    add_people(group=admin.group, roster=read_roster("New Comer <new@example.org>"))
    call_command("api_token", "new@example.org", stdout=io.StringIO())
    yield "new"


def takes_part(admin, reading, member, peer):
    set_taking_part(actor=admin, members=[member], takes_part=False)
    yield
    set_taking_part(actor=admin, members=[member], takes_part=True)
    yield "mia"


def stops_skipping(admin, reading, member, peer):
    skip_reading(actor=member, reading=reading)
    yield
    unskip_reading(actor=member, reading=reading)
    yield "mia"


def withdraws_a_claim(admin, reading, member, peer):
    claim = claim_paper(actor=member, reading=reading, paper="Goats")
    yield
    withdraw_claim(actor=member, claim=claim)
    yield "mia"


def stops_leading(admin, reading, member, peer):
    yield
    change_reading(actor=admin, reading=reading, leader=None)
    yield "lee"


@pytest.mark.parametrize(
    "story", [joins, takes_part, stops_skipping, withdraws_a_claim, stops_leading]
)
def test_someone_who_begins_to_owe_after_the_others_reminder_gets_one(
    story, admin, reading, member, peer, sweep
):
    scenes = story(admin, reading, member, peer)
    next(scenes)
    assert "pat" in recipients(sweep(reading.claim_due - NOTICE))
    assert sweep(reading.claim_due - 6 * HOUR) == []
    name = next(scenes)
    mails = sweep() + sweep(reading.claim_due - HOUR)
    assert recipients(mail for mail in mails if "Claim a related" in mail.subject) == [name]


def test_whoever_comes_back_gets_the_mail_that_they_were_spared(reading, member, sweep):
    Reading.objects.update(announced_at=reading.claim_due - 11 * HOUR)
    skip_reading(actor=member, reading=reading)
    for moment in (reading.claim_due - HOUR * 10, reading.meets_at - HOUR):
        assert "mia" not in recipients(sweep(moment))
        unskip_reading(actor=member, reading=reading)
        assert recipients(sweep()) == ["mia"]
        skip_reading(actor=member, reading=reading)
