"""A 14-week term through the real actions, sweeps and SMTP, with every mail accounted for."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta

from posts.actions import publish_post
from posts.progress.tasks import remind_due
from posts.summary.actions import publish_summary
from posts.summary.tasks import draft_due
from readinggroup.outbox.delivery import deliver
from readinggroup.outbox.models import Message
from readings.absences.actions import go_away
from readings.actions import announce_reading, cancel_reading, choose_paper, claim_paper
from readings.models import Reading
from readings.schedule.swaps import accept_swap, offer_swap
from readings.schedule.term import Term, plan_term
from readings.tasks import announce_due
from tests import cast

WEEKS = range(1, 15)
# Days from a Thursday's meeting. The clocks change in week 7.
LAST_THURSDAY, FRIDAY, SATURDAY, MONDAY, WEDNESDAY, THURSDAY = -7, -6, -5, -3, -1, 0
NOON, AFTERNOON, EVENING = time(13, 10), time(15, 10), time(21, 10)

NO_SUMMARY, NO_PAPER, SWAPPED, CANCELLED, AWAY = 3, 4, (5, 6), 9, (11, 12)
ANNOUNCED_IN_OUTAGE, CLAIMS_DUE_IN_OUTAGE = 8, 13


def on(week, day=THURSDAY):
    return date(2027, 2, 4) + timedelta(weeks=week - 1, days=day)


def leader_of(week):
    return "lee" if (week % 2 == 1) != (week in SWAPPED) else "lou"


class Seminar:
    """Ada listens. Lee and Lou lead in turn. Eve works ahead, and Max on the last evening."""

    def __init__(self, group, smtp):
        self.smtp = smtp
        self.people = {
            name: cast.make_member(group, name.title(), post_mail="never")
            for name in ("lee", "lou", "eve", "max")
        }
        self.ada = cast.make_member(group, "Ada", is_admin=True, takes_part_from=None)
        self.script = defaultdict(list)
        leaders = [self.people["lee"], self.people["lou"]]
        term = Term(days=[on(week) for week in WEEKS], hour=time(16), leaders=leaders)
        plan_term(actor=self.ada, term=term)
        for week in WEEKS:
            if week != NO_PAPER:
                self.choose(week)
        self.write_surprises()
        for week in WEEKS:
            self.write_usual_week(week)

    def at(self, day, hour, deed, *arguments):
        self.script[day, hour].append(lambda: deed(*arguments))

    def write_usual_week(self, week):
        other_leader = "lou" if leader_of(week) == "lee" else "lee"
        for name in ("eve", other_leader):
            self.at(on(week, FRIDAY), NOON, self.claim, week, name)
            self.at(on(week, FRIDAY), NOON, self.comment, week, name)
        if week == CANCELLED:
            return
        if week not in AWAY:
            self.at(on(week, MONDAY), EVENING, self.claim, week, "max")
            self.at(on(week, WEDNESDAY), EVENING, self.comment, week, "max")
        if week != NO_SUMMARY:
            self.at(on(week), NOON, self.summarise, week)

    def write_surprises(self):
        self.at(on(1), NOON, self.offer)
        self.at(on(2, FRIDAY), NOON, self.accept)
        self.at(on(2), NOON, self.leave)
        self.at(on(NO_PAPER, FRIDAY), NOON, self.announce, NO_PAPER)
        self.at(on(CANCELLED, SATURDAY), NOON, self.cancel)
        self.at(on(ANNOUNCED_IN_OUTAGE, LAST_THURSDAY), EVENING, self.smtp.stop)
        self.at(on(ANNOUNCED_IN_OUTAGE, FRIDAY), EVENING, self.smtp.start)
        self.at(on(CLAIMS_DUE_IN_OUTAGE, MONDAY), NOON, self.smtp.stop)
        self.at(on(CLAIMS_DUE_IN_OUTAGE, MONDAY + 1), NOON, self.smtp.start)

    def reading(self, week):
        return Reading.objects.order_by("meets_at")[week - 1]

    def choose(self, week):
        reading = self.reading(week)
        choose_paper(actor=reading.leader, reading=reading, paper=f"Counting Sheep, Part {week}")

    def announce(self, week):
        reading = self.reading(week)
        announce_reading(actor=reading.leader, reading=reading, papers=["A Late Choice"])

    def claim(self, week, name):
        claim_paper(actor=self.people[name], reading=self.reading(week), paper=f"Goats {week}")

    def comment(self, week, name):
        text = "The authors count goats from the air and find more than the farmer did."
        reading = self.reading(week)
        publish_post(actor=self.people[name], kind="commentary", reading=reading, text=text)

    def summarise(self, week):
        publish_summary(actor=self.people[leader_of(week)], reading=self.reading(week))

    def offer(self):
        mine, wanted = map(self.reading, SWAPPED)
        self.swap = offer_swap(actor=self.people["lee"], reading=mine, wanted=wanted)

    def accept(self):
        accept_swap(actor=self.people["lou"], offer=self.swap)

    def leave(self):
        go_away(actor=self.people["max"], first_day=on(AWAY[0], MONDAY), last_day=on(AWAY[1]))

    def cancel(self):
        cancel_reading(actor=self.ada, reading=self.reading(CANCELLED), reason="Conference")


def expected_mail():
    """Each is a name, the day on which it arrives, and its kind."""
    everyone = ["ada", "lee", "lou", "eve", "max"]
    yield "lou", on(1), "swap request"
    yield "lee", on(2, FRIDAY), "leading"
    yield leader_of(NO_PAPER), on(NO_PAPER, LAST_THURSDAY), "paper reminder"
    yield leader_of(NO_SUMMARY), on(NO_SUMMARY), "summary reminder"
    for week in WEEKS:
        announced = FRIDAY if week in (NO_PAPER, ANNOUNCED_IN_OUTAGE) else LAST_THURSDAY
        yield from ((name, on(week, announced), "announcement") for name in everyone)
        yield "ada", on(week, SATURDAY), "digest"
        if week == CANCELLED:
            yield from ((name, on(week, SATURDAY), "cancellation") for name in everyone)
            continue
        there = [name for name in everyone if name != "max" or week not in AWAY]
        yield from ((name, on(week), "meeting day") for name in there)
        yield leader_of(week), on(week, FRIDAY if week in AWAY else WEDNESDAY), "draft ready"
        if week != NO_SUMMARY:
            yield "ada", on(week + 1, FRIDAY), "digest"
        if week not in AWAY:
            yield "ada", on(week), "digest"
            yield "max", on(week, WEDNESDAY), "commentary reminder"
            if week != CLAIMS_DUE_IN_OUTAGE:
                yield "max", on(week, MONDAY), "claim reminder"


def test_each_person_gets_exactly_the_mail_they_should(group, smtp, time_machine):
    time_machine.move_to(datetime(2027, 1, 25, 17, tzinfo=UTC), tick=False)
    seminar = Seminar(group, smtp)
    days = [on(1, LAST_THURSDAY) + timedelta(days=n) for n in range(7 * len(WEEKS) + 3)]
    ticks = {(day, NOON) for day in days}
    ticks |= {(on(week), hour) for week in range(len(WEEKS) + 1) for hour in (AFTERNOON, EVENING)}

    arrived = []
    for day, hour in sorted(ticks | seminar.script.keys()):
        time_machine.move_to(datetime.combine(day, hour, group.zone).astimezone(UTC), tick=False)
        for deed in seminar.script[day, hour]:
            deed()
        for sweep in (announce_due, draft_due, remind_due, deliver):
            sweep()
        for mail in smtp.received[len(arrived) :]:
            row = Message.objects.get(uid=mail["Message-ID"].strip("<").partition("@")[0])
            arrived.append((mail["To"].partition("@")[0], day, row.label))

    assert sorted(arrived) == sorted(expected_mail())
    assert not Message.objects.waiting().exists()
