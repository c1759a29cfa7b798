"""Random swaps, moves, skips, role changes, claims and deletions, under a moving clock.

The checks use only what the participation table shows, and their own memory of it.
"""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils import timezone

from posts.actions import delete_writing, publish_post, restore_writing
from posts.models import Post
from posts.progress.participation import records
from posts.standing import standings
from readinggroup.groups.actions import change_group, set_archived
from readinggroup.groups.models import Member
from readinggroup.groups.roster.actions import remove_members, restore_members, set_taking_part
from readings import actions
from readings.absences import actions as absences
from readings.models import Absence, Claim, Extension, Reading
from readings.schedule.swaps import offer_swap
from readings.tasks import announce_due
from tests import cast

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
BLAMED = {"missing", "late"}
# The one way in which work changes a deadline that has passed.
LATE_WORK = ("missing", "late")


class NothingToPickError(Exception):
    pass


class Term:
    """Each `do_` method is something that a person might do."""

    def __init__(self, group, seed, clock):
        self.chance, self.clock, self.group = random.Random(seed), clock, group
        group.reflection_mode = self.chance.choice(["off", "optional", "expected"])
        group.save()
        self.admin_id = cast.make_member(group, "Ada", is_admin=True, takes_part_from=None).pk
        people = [cast.make_member(group, name) for name in ("Bo", "Cy", "Di")]
        for week in range(4):
            actions.plan_reading(
                actor=self.admin,
                leader=people[week % 3],
                papers=[f"Sheep, part {week}"],
                meets_at=timezone.now() + (4 + 7 * week) * DAY,
            )

    @property
    def admin(self):
        return Member.objects.get(pk=self.admin_id)

    def pick(self, rows):
        if not (rows := list(rows.order_by("pk"))):
            raise NothingToPickError
        return self.chance.choice(rows)

    def member(self):
        return self.pick(Member.objects.exclude(pk=self.admin_id))

    def reading(self):
        """Mostly one that is near, where the most can go wrong."""
        now = timezone.now()
        near = Reading.objects.filter(meets_at__range=(now - 5 * DAY, now + 8 * DAY))
        return self.pick(near if self.chance.random() < 0.8 else Reading.objects.all())

    def runner(self, reading):
        """An admin's change to a week whose meeting is past may be a correction."""
        return self.admin if reading.is_coming else reading.leader or self.member()

    def soon(self):
        return timezone.now() + self.chance.randint(-48, 200) * HOUR + 30 * MINUTE

    def do_swap(self):
        with_papers = self.chance.random() < 0.5
        offer_swap(
            actor=self.admin, reading=self.reading(), wanted=self.reading(), with_papers=with_papers
        )

    def do_move(self):
        reading = self.reading()
        shift = self.chance.choice([HOUR, DAY]) * self.chance.randint(-7, 7)
        actor = self.chance.choice([self.admin, self.runner(reading)])
        actions.change_reading(actor=actor, reading=reading, meets_at=reading.meets_at + shift)

    def do_announce(self):
        reading = self.reading()
        actions.announce_reading(actor=self.runner(reading), reading=reading)

    def do_cancel_or_restore(self):
        reading = self.reading()
        cancelled = not reading.is_cancelled and self.chance.random() < 0.4
        actions.change_reading(actor=self.runner(reading), reading=reading, cancelled=cancelled)

    def do_change_a_step(self):
        reading, step = self.reading(), self.chance.choice(["claim", "commentary", "reflection"])
        mode = self.chance.choice(["optional", "expected", "expected"])
        # A typed deadline binds as typed, so these leave the hour that the checks ask for.
        due = self.soon()
        details = self.chance.choice([{f"{step}_mode": mode}, {f"{step}_due": due}])
        if not timezone.now() - MINUTE < due < timezone.now() + HOUR:
            actions.change_reading(actor=self.runner(reading), reading=reading, **details)

    def do_take_or_give_up(self):
        reading = self.reading()
        if reading.leader:
            actions.give_up_reading(actor=reading.leader, reading=reading)
        else:
            actions.take_reading(actor=self.member(), reading=reading)

    def do_extend(self):
        reading, step = self.reading(), self.chance.choice(["claim", "commentary"])
        due = timezone.now() + self.chance.randint(2, 100) * HOUR
        terms = {"step": step, "due": due, "member": self.member()}
        absences.extend_deadline(actor=self.runner(reading), reading=reading, **terms)

    def do_withdraw_an_extension(self):
        extension = self.pick(Extension.objects.all())
        absences.withdraw_extension(actor=self.runner(extension.reading), extension=extension)

    def do_own_skip(self):
        action = self.chance.choice([absences.skip_reading, absences.unskip_reading])
        action(actor=self.member(), reading=self.reading())

    def do_own_going_away(self):
        first = self.soon().date()
        absences.go_away(actor=self.member(), first_day=first, last_day=first + 2 * DAY)

    def do_own_coming_back(self):
        absence = self.pick(Absence.objects.all())
        absences.come_back(actor=absence.member, absence=absence)

    def do_own_claim(self):
        paper = self.chance.choice(["Goats", "Yaks"])
        actions.claim_paper(actor=self.member(), reading=self.reading(), paper=paper)

    def do_own_withdrawal(self):
        claim = self.pick(Claim.objects.all())
        actions.withdraw_claim(actor=claim.member, claim=claim)

    def do_own_post(self):
        kind, text = self.chance.choice(["commentary", "reflection"]), f"{self.chance.random()}"
        publish_post(actor=self.member(), reading=self.reading(), kind=kind, text=text)

    def do_own_deletion_or_its_undoing(self):
        post = self.pick(Post.objects.all())
        (restore_writing if post.deleted_at else delete_writing)(actor=post.author, writing=post)

    def do_change_a_role(self):
        member = self.member()
        if member.removed_at:
            restore_members(actor=self.admin, members=[member])
        elif self.chance.random() < 0.2:
            remove_members(actor=self.admin, members=[member])
        else:
            takes_part = not member.takes_part or self.chance.random() < 0.5
            set_taking_part(actor=self.admin, members=[member], takes_part=takes_part)

    def do_change_the_group(self):
        set_archived(actor=self.admin, archived=False)
        change_group(actor=self.admin, time_zone=self.chance.choice(["Asia/Tokyo", "America/Lima"]))

    def wait(self):
        """For some hours, or until just before or after the next deadline."""
        now = timezone.now()
        dues = [each.due for each in self.standings().values() if each.due > now + HOUR]
        near = min(dues, default=now + DAY) + self.chance.choice([-30, 5]) * MINUTE
        until = self.chance.choice([near, now + self.chance.randint(1, 40) * HOUR])
        self.clock.move_to(until, tick=False)

    def standings(self):
        everyone = standings(Reading.objects.select_related("group"), Member.objects.all())
        return {(each.reading.pk, each.member.pk, each.step): each for each in everyone}

    def finished_weeks(self, now):
        """The table's cells for the weeks whose meeting and every deadline are past."""
        readings = {each.reading for each in now.values() if each.reading.is_announced}
        readings -= {each.reading for each in now.values() if each.late_from > timezone.now()}
        readings = [
            each
            for each in readings
            if each.was_told and each.expected_steps and not each.is_coming
        ]
        return {
            (reading.pk, record.member.pk): cell
            for record in records(readings, Member.objects.all())
            for reading, cell in zip(readings, record.weeks, strict=True)
        }


class Referee:
    def __init__(self, term):
        self.term, self.before = term, term.standings()
        # Since when each step has been open, and the deadlines that found one undone.
        self.open_since, self.missed, self.finished = {}, set(), {}

    def check(self, event):
        after, now = self.term.standings(), timezone.now()
        for key, new in after.items():
            old = self.before.get(key) or new._replace(is_expected=False)
            where = f"{event} made {key} {new.state} from {old.state}"
            if event == "wait" and (old.state, new.state) == ("open", "missing"):
                assert self.open_since[key] <= new.due - HOUR, f"{where}, without notice"
                self.missed.add((key, new.due))
            if (key, old.due) in self.missed and old.due <= new.due <= now:
                self.missed.add((key, new.due))
            assert new.state not in BLAMED or (key, new.due) in self.missed, where
            if new.state == "open" and (old.state != "open" or new.due < old.due):
                # Taking back one's own work is a choice, and calls for no notice.
                self.open_since[key] = new.due - DAY if old.done_at and not new.done_at else now
            if event.startswith("do_own") and old.late_from <= now:
                assert old.state == new.state or (old.state, new.state) == LATE_WORK, where
        self.before = after
        self.check_finished_weeks(event)

    def check_finished_weeks(self, event):
        readings = Reading.objects.announced().filter(pk__in={pk for pk, _ in self.finished})
        for record in records(readings := list(readings), Member.objects.all()):
            for reading, cell in zip(readings, record.weeks, strict=True):
                old = self.finished.pop(key := (reading.pk, record.member.pk))
                is_late_work = event.startswith("do_own") and (old.state, cell.state) == LATE_WORK
                assert cell == old or is_late_work, f"{event} changed the finished week {key}"
        assert not self.finished, f"{event} took a finished week out of the table"
        self.finished = self.term.finished_weeks(self.before)


@pytest.mark.parametrize("seed", range(int(__import__("os").environ.get("N", 8))))
def test_finished_weeks_never_change_and_nobody_is_blamed_unfairly(group, seed, time_machine):
    term = Term(group, seed, time_machine)
    referee = Referee(term)
    deeds = [name for name in dir(term) if name.startswith("do_")]
    for _ in range(130):
        event = "wait" if term.chance.random() < 0.25 else term.chance.choice(deeds)
        with suppress(ValidationError, PermissionDenied, Http404, NothingToPickError):
            getattr(term, event)()
        referee.check(event)
        if event in ("wait", "do_change_a_role"):
            announce_due()
            referee.check("the sweep")
    assert referee.missed, "A term in which nobody misses anything proves little."
