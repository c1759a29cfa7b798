"""The past is a record, and nobody is blamed for a deadline that they could not meet."""

import csv
import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from posts.actions import delete_writing, publish_post, restore_writing
from posts.archive.leaving.actions import delete_account
from posts.models import Post
from posts.standing import standings
from readinggroup.groups.actions import change_group, set_archived
from readinggroup.groups.models import Member
from readinggroup.groups.roster.actions import remove_members, restore_members, set_taking_part
from readinggroup.groups.viewer import Viewer
from readings import actions
from readings.absences import actions as absences
from readings.models import Reading
from readings.schedule.swaps import offer_swap
from readings.tasks import announce_due
from tests import cast
from tests.readings.moments import new_york
from tests.readings.pages import submit, url

HOUR = timedelta(hours=1)


@pytest.fixture
def at(time_machine):
    """at("02-08 12:00") sets the clock. It starts on Monday 1 February."""
    return lambda moment: time_machine.move_to(new_york(f"2027-{moment}"), tick=False)


@pytest.fixture
def week(leader):
    """Claims are due on Monday the 8th, commentaries on the 10th, and it meets on the 11th."""
    meets_at = new_york("2027-02-11 16:00")
    return actions.announce_reading(actor=leader, papers=["Goats"], meets_at=meets_at)


@pytest.fixture
def next_week(peer):
    return actions.plan_reading(actor=peer, papers=["Yaks"], meets_at=new_york("2027-02-18 16:00"))


@pytest.fixture
def table(signed_in, admin):
    """table() is the CSV's weeks, by first name."""

    def read():
        text = signed_in(admin).get("/g/lab/participation.csv").text
        return {row[0].split()[0]: row[6:] for row in list(csv.reader(io.StringIO(text)))[1:]}

    return read


def states(reading, member):
    """Of the claim and the commentary."""
    rows = [Reading.objects.get(pk=reading.pk)], [Member.objects.get(pk=member.pk)]
    return [each.state for each in standings(*rows)[:2]]


def write(member, reading):
    return publish_post(actor=member, reading=reading, kind="commentary", text="Goats climb.")


class TestPastWeeks:
    def test_stay_through_changes_of_role_and_removal(self, week, admin, member, peer, at, table):
        write(member, week)
        at("02-15 12:00")
        before = table()
        assert before == {"Lee": ["Leader"], "Mia": ["On time"], "Pat": ["Missing"]}
        everyone = {"actor": admin, "members": [week.leader, member, peer]}
        for change, options in [
            (set_taking_part, {"takes_part": False}),
            (set_taking_part, {"takes_part": True}),
            (remove_members, {}),
            (restore_members, {}),
        ]:
            change(**everyone, **options)
            assert table() == before, change

    def test_stay_when_an_excused_member_deletes_their_account(self, week, member, at, table):
        absences.skip_reading(actor=member, reading=week)
        at("02-15 12:00")
        delete_account(user=member.user, remove_writing=True)
        assert table()["Former"] == ["Excused"]

    def test_stay_when_the_groups_zone_moves_the_meetings_day(self, week, admin, member, at):
        absences.go_away(actor=member, first_day=week.day, last_day=week.day)
        at("02-15 12:00")
        change_group(actor=admin, time_zone="Asia/Tokyo")
        assert states(week, member) == ["excused", "excused"]

    @pytest.mark.parametrize("day", ["02-04", "02-12", "03-04"])
    def test_stay_when_an_admin_corrects_the_date(self, week, admin, member, peer, at, day):
        at("02-09 12:00")
        write(member, week)
        at("02-15 12:00")
        actions.change_reading(actor=admin, reading=week, meets_at=new_york(f"2027-{day} 16:00"))
        assert (states(week, member), states(week, peer)) == (["late", "on_time"], ["missing"] * 2)

    def test_are_not_the_leaders_to_change(self, week, leader, member, at):
        at("02-15 12:00")
        due = new_york("2027-02-20 12:00")
        for details in [{"meets_at": due}, {"cancelled": True}, {"claim_mode": "off"}]:
            with pytest.raises(ValidationError, match="Only an admin"):
                actions.change_reading(actor=leader, reading=week, **details)
        with pytest.raises(ValidationError, match="Only an admin"):
            absences.extend_deadline(
                actor=leader, reading=week, step="claim", due=due, member=member
            )
        assert actions.change_reading(actor=leader, reading=week, note="Thanks.").text == "Thanks."

    def test_come_back_whole_after_a_cancellation(self, week, admin, member, at):
        at("02-09 12:00")
        actions.cancel_reading(actor=admin, reading=week)
        at("02-11 12:00")
        actions.restore_reading(actor=admin, reading=week)
        assert states(week, member) == ["missing", "not_owed"]


class TestWork:
    def test_a_claim_swapped_after_its_deadline_is_on_time(self, week, member, at):
        first = actions.claim_paper(actor=member, reading=week, paper="Sheep")
        at("02-09 12:00")
        actions.claim_paper(actor=member, reading=week, paper="Llamas")
        actions.withdraw_claim(actor=member, claim=first)
        assert states(week, member) == ["on_time", "open"]

    def test_work_taken_back_before_its_deadline_is_owed_again(self, week, member, at):
        claim = actions.claim_paper(actor=member, reading=week, paper="Sheep")
        actions.withdraw_claim(actor=member, claim=claim)
        post = write(member, week)
        delete_writing(actor=member, writing=post)
        assert states(week, member) == ["open", "open"]
        at("02-15 12:00")
        restore_writing(actor=member, writing=post)
        assert states(week, member) == ["late", "late"]

    def test_late_work_counts_and_deleting_it_changes_nothing(self, week, member, at):
        at("02-15 12:00")
        delete_writing(actor=member, writing=write(member, week))
        assert states(week, member) == ["late", "late"]

    def test_work_that_was_done_counts_when_the_others_are_let_off(self, week, member, peer, at):
        write(member, week)
        at("02-05 12:00")
        meets_at = new_york("2027-02-05 14:00")
        actions.change_reading(actor=week.leader, reading=week, meets_at=meets_at)
        at("02-15 12:00")
        assert (states(week, member), states(week, peer)) == (["on_time"] * 2, ["not_owed"] * 2)

    @pytest.mark.parametrize("removed_at", ["02-09 12:00", "02-10 23:50"])
    def test_an_admins_removal_that_is_undone_costs_nothing(
        self, week, admin, member, at, removed_at
    ):
        post = write(member, week)
        at(removed_at)
        delete_writing(actor=admin, writing=post)
        at("02-11 09:00")
        had_time = removed_at == "02-09 12:00"
        assert states(week, member)[1] == ("missing" if had_time else "on_time")
        restore_writing(actor=admin, writing=post)
        assert states(week, member) == ["on_time", "on_time"]


class TestSkipping:
    def test_leaves_what_was_missed_until_an_admin_excuses_it(
        self, week, admin, member, peer, at, signed_in
    ):
        at("02-09 12:00")
        absences.go_away(actor=peer, first_day=week.day, last_day=week.day)
        assert states(week, peer) == ["missing", "excused"]
        at("02-11 12:00")
        signed_in(member).post(url("skip", week.pk))
        assert states(week, member) == ["missing", "missing"]
        excuse = f"/g/lab/readings/{week.pk}/excuse/{member.pk}/"
        page = signed_in(admin).get(f"/g/lab/readings/{week.pk}/progress/")
        assert f'formaction="{excuse}">Excuse' in page.text
        page.client.post(excuse)
        assert states(week, member) == ["excused", "excused"]
        page.client.post(excuse, {"undo": ""})
        assert states(week, member) == ["missing", "missing"]

    @pytest.mark.parametrize("is_settled", [False, True])
    def test_outlasts_an_excuse_that_is_undone(
        self, week, admin, member, at, signed_in, is_settled
    ):
        def offers_undo():
            page = signed_in(admin).get(f"/g/lab/readings/{week.pk}/progress/")
            return member.pk in page.context["excused"]

        at("02-09 12:00")
        absences.skip_reading(actor=member, reading=week)
        at("02-15 12:00")
        for takes_part in (False, True) * is_settled:
            set_taking_part(actor=admin, members=[member], takes_part=takes_part)
        assert not offers_undo()
        for is_excused in (True, False):
            absences.excuse_member(actor=admin, reading=week, member=member, is_excused=is_excused)
            assert offers_undo() == is_excused
        assert states(week, member) == ["missing", "excused"]

    def test_after_an_excuse_outlasts_it_too(self, week, admin, member, at):
        at("02-09 12:00")
        absences.excuse_member(actor=admin, reading=week, member=member, is_excused=True)
        absences.skip_reading(actor=member, reading=week)
        assert states(week, member) == ["excused", "excused"]
        absences.excuse_member(actor=admin, reading=week, member=member, is_excused=False)
        assert states(week, member) == ["missing", "excused"]

    def test_undone_does_not_bring_back_a_deadline_that_has_passed(self, week, member, at):
        absences.skip_reading(actor=member, reading=week)
        at("02-09 12:00")
        absences.unskip_reading(actor=member, reading=week)
        assert states(week, member) == ["excused", "open"]

    def test_stays_with_its_date_in_a_swap(self, week, next_week, admin, member, at, table):
        absences.skip_reading(actor=member, reading=week)
        offer_swap(actor=admin, reading=week, wanted=next_week)
        friday = new_york("2027-02-12 16:00")
        actions.change_reading(actor=admin, reading=next_week, meets_at=friday)
        at("02-22 12:00")
        assert table()["Mia"] == ["Excused", "Missing"]

    @pytest.mark.parametrize(("day", "state"), [("02-12", "excused"), ("02-18", "open")])
    def test_follows_a_meeting_only_within_its_week(self, week, member, day, state):
        absences.skip_reading(actor=member, reading=week)
        meets_at = new_york(f"2027-{day} 16:00")
        actions.change_reading(actor=week.leader, reading=week, meets_at=meets_at)
        assert states(week, member) == [state, state]

    def test_opens_what_post_first_held_back(self, week, admin, member, peer):
        change_group(actor=admin, post_first=True)
        write(peer, week)

        def seen():
            return Post.objects.visible_to(Viewer.of(Member.objects.get(pk=member.pk))).count()

        assert seen() == 0
        absences.skip_reading(actor=member, reading=week)
        assert seen() == 1
        absences.unskip_reading(actor=member, reading=week)
        assert seen() == 0
        absences.go_away(actor=member, first_day=week.day, last_day=week.day)
        assert seen() == 1

    def test_is_not_offered_after_the_meeting(self, week, member, at, signed_in):
        actions.change_reading(actor=week.leader, reading=week, reflection_mode="expected")
        at("02-12 12:00")
        page = signed_in(member).get("/g/lab/").text
        assert "What did you take from the meeting?" in page
        assert "skipping this week" not in page


class TestNobodyIsBlamed:
    def test_when_a_meeting_moves_earlier(self, week, leader, member, at, signed_in):
        at("02-07 12:00")
        page = signed_in(leader).get(url("edit", week.pk))
        reply = submit(page, meets_at="2027-02-09T16:00")
        assert (
            "Claim: the usual deadline does not fit, so it is due Sun 7 Feb, 11:59"
            in page.client.get(reply.url).text
        )
        assert states(week, member) == ["open", "open"]

    def test_when_it_moves_into_the_past(self, week, member, at):
        at("02-09 12:00")
        meets_at = new_york("2027-02-09 10:00")
        saved = actions.change_reading(actor=week.leader, reading=week, meets_at=meets_at)
        assert states(week, member) == ["missing", "not_owed"]
        assert "Commentary: there is no time left" in saved.warnings[-1]

    def test_for_a_deadline_that_passed_while_they_led(self, week, next_week, admin, leader, at):
        at("02-09 12:00")
        [warning] = offer_swap(actor=admin, reading=week, wanted=next_week, with_papers=False)
        assert "not expected of Lee Leader" in warning
        assert states(week, leader) == ["not_owed", "open"]

    def test_but_leading_for_a_moment_excuses_nobody(self, week, leader, member, at):
        actions.give_up_reading(actor=leader, reading=week)
        at("02-09 12:00")
        actions.take_reading(actor=member, reading=week)
        actions.give_up_reading(actor=member, reading=week)
        assert states(week, member) == ["missing", "open"]

    def test_when_a_leader_leaves(self, week, admin, leader, at):
        at("02-09 12:00")
        remove_members(actor=admin, members=[leader])
        announce_due()
        assert states(week, leader) == ["not_owed", "not_owed"]

    def test_for_the_time_that_they_were_removed(self, week, admin, member, at):
        remove_members(actor=admin, members=[member])
        at("02-09 12:00")
        restore_members(actor=admin, members=[member])
        assert states(week, member) == ["not_owed", "open"]

    def test_for_the_time_that_the_group_was_archived(self, week, admin, member, at):
        set_archived(actor=admin, archived=True)
        at("02-09 12:00")
        set_archived(actor=admin, archived=False)
        assert states(week, member) == ["not_owed", "open"]

    def test_for_joining_at_the_last_minute(self, week, group, at):
        at("02-08 23:30")
        newcomer = cast.make_member(group, "Nia New", takes_part_from=timezone.now())
        assert states(week, newcomer) == ["not_owed", "open"]

    def test_when_the_announcement_never_went(self, leader, member, peer, at):
        meets_at = new_york("2027-02-11 16:00")
        untitled = ["https://example.org/untitled"]
        reading = actions.announce_reading(actor=leader, papers=untitled, meets_at=meets_at)
        write(peer, reading)
        at("02-15 12:00")
        assert states(reading, member) == ["not_owed", "not_owed"]
        assert states(reading, peer) == ["on_time", "on_time"]


class TestDeadlines:
    def test_of_a_late_announcement_can_be_met(self, leader, member, at, deliver):
        at("02-03 10:00")
        meets_at = new_york("2027-02-05 16:00")
        reading = actions.announce_reading(actor=leader, papers=["Goats"], meets_at=meets_at)
        [mail] = [mail for mail in deliver() if mail.to == [member.email]]
        assert "Claim: by Wed 3 Feb, 11:59 pm EST\nCommentary: by Thu 4 Feb, 11:59" in mail.body
        assert states(reading, member) == ["open", "open"]

    def test_are_not_asked_for_when_there_is_no_time(self, leader, member, deliver):
        meets_at = timezone.now() + 2 * HOUR
        reading = actions.announce_reading(actor=leader, papers=["Goats"], meets_at=meets_at)
        assert not any("Claim" in mail.body for mail in deliver())
        assert states(reading, member) == ["not_owed", "not_owed"]

    def test_of_a_reading_that_announces_itself_late_can_be_met(self, leader, member, at):
        meets_at = new_york("2027-02-04 16:00")
        reading = actions.plan_reading(actor=leader, papers=["Goats"], meets_at=meets_at)
        at("02-02 13:00")
        announce_due()
        assert states(reading, member) == ["open", "open"]

    @pytest.mark.parametrize(
        ("page", "typed", "refusal"),
        [
            ("extend", {"step": "commentary", "due": "2027-01-31T12:00"}, "That time has passed"),
            ("extend", {"step": "claim", "due": "2027-02-11T12:00"}, "cannot be due after"),
            ("extend", {"step": "commentary", "due": "2027-02-07T12:00"}, "cannot be due after"),
            ("edit", {"claim_due": "2027-01-31T12:00"}, "That time has passed"),
            ("edit", {"claim_due": "2027-02-11T12:00"}, "cannot be due after"),
            ("edit", {"commentary_due": "2027-02-07T12:00"}, "cannot be due after"),
        ],
    )
    def test_in_the_past_or_out_of_order_are_refused(self, week, signed_in, page, typed, refusal):
        assert refusal in submit(signed_in(week.leader).get(url(page, week.pk)), **typed).text
        stored = Reading.objects.get()
        assert (stored.claim_due, stored.commentary_due) == (week.claim_due, week.commentary_due)

    def test_that_the_api_is_not_given_make_way(self, week, api):
        path = f"readings/{week.pk}"
        reply = api(week.leader, "PATCH", path, commentary_due="2027-02-07").json()
        assert reply["claims_due"] == reply["commentary_due"]
        assert "Claim" in reply["warnings"][0]
        assert api(week.leader, "PATCH", path, claims_due="2027-02-08").status_code == 422

    def test_that_change_are_mailed_to_those_affected(self, week, leader, member, peer, deliver):
        def told():
            return [(mail.to[0], mail.body.splitlines()[0]) for mail in deliver()]

        actions.claim_paper(actor=peer, reading=week, paper="Sheep")
        deliver()
        terms = {"step": "claim", "due": new_york("2027-02-10 12:00"), "member": member}
        extension = absences.extend_deadline(actor=leader, reading=week, **terms)
        assert told() == [(member.email, "Claim: due Wed 10 Feb, 12:00 pm EST.")]
        absences.withdraw_extension(actor=leader, extension=extension)
        assert told() == [(member.email, "Claim: due Mon 8 Feb, 11:59 pm EST.")]
        actions.change_reading(actor=leader, reading=week, claim_due=new_york("2027-02-05 12:00"))
        assert told() == [(member.email, "Claim: due Fri 5 Feb, 12:00 pm EST.")]

    def test_an_extension_withdrawn_too_late_blames_nobody(self, week, member, at, deliver):
        terms = {"step": "claim", "due": new_york("2027-02-10 12:00"), "member": member}
        extension = absences.extend_deadline(actor=week.leader, reading=week, **terms)
        deliver()
        at("02-09 12:00")
        assert absences.withdraw_extension(actor=week.leader, extension=extension)
        assert states(week, member) == ["not_owed", "open"]
        assert "not expected of you" in deliver()[0].body

    @pytest.mark.parametrize("has_changed_role", [False, True])
    def test_an_extension_given_late_and_withdrawn_leaves_the_week_as_it_was(
        self, week, admin, member, at, has_changed_role
    ):
        at("02-15 12:00")
        for takes_part in [False, True] if has_changed_role else []:
            set_taking_part(actor=admin, members=[member], takes_part=takes_part)
        member.refresh_from_db()
        terms = {"step": "commentary", "due": new_york("2027-02-20 12:00"), "member": member}
        extension = absences.extend_deadline(actor=admin, reading=week, **terms)
        assert states(week, member) == ["missing", "open"]
        absences.withdraw_extension(actor=admin, extension=extension)
        assert states(week, member) == ["missing", "missing"]

    @pytest.mark.parametrize("reflections", ["off", "optional"])
    def test_come_back_when_a_mistyped_year_is_put_right(
        self, week, leader, member, signed_in, reflections
    ):
        actions.change_reading(actor=leader, reading=week, reflection_mode=reflections)
        client = signed_in(leader)
        question = submit(client.get(url("edit", week.pk)), meets_at="2026-02-11T16:00")
        assert "is in the past" in question.text
        submit(question, is_confirmed="on")
        submit(client.get(url("edit", week.pk)), meets_at="2027-02-11T16:00")
        stored = Reading.objects.get()
        assert [stored.due(step) for step in week.steps] == [week.due(step) for step in week.steps]
        assert states(week, member) == ["open", "open"]

    def test_follow_a_meeting_that_is_postponed_on_its_day(self, week, leader, member, at):
        actions.change_reading(actor=leader, reading=week, reflection_mode="off")
        at("02-11 09:00")
        actions.change_reading(actor=leader, reading=week, meets_at=new_york("2027-02-25 16:00"))
        assert states(week, member) == ["open", "open"]
