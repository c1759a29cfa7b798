"""A member's weeks, each summed up from its steps, and their totals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from posts.standing import Standing, State, standings
from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

WORST_FIRST = [State.MISSING, State.OPEN, State.LATE, State.EXCUSED, State.ON_TIME]
TOTALLED = [State.ON_TIME, State.LATE, State.MISSING, State.EXCUSED]
BEST_FIRST = [State.ON_TIME, State.LATE, State.MISSING]


@dataclass(frozen=True)
class Week:
    reading: Reading
    member: Member
    steps: list[Standing]

    @property
    def was_led(self) -> bool:
        return self.reading.leader_id == self.member.pk

    @property
    def is_behind(self) -> bool:
        return any(step.is_behind for step in self.steps)

    @cached_property
    def state(self) -> State:
        """That of its worst step. A week that the member led counts as on time."""
        if self.was_led:
            return State.OPEN if self.reading.is_coming else State.ON_TIME
        states = {step.state for step in self.steps}
        return next((state for state in WORST_FIRST if state in states), State.NOT_OWED)

    @property
    def mark(self) -> str:
        return "led" if self.was_led else self.state

    @property
    def label(self) -> str:
        return _("Leader") if self.was_led else str(self.state.label)


@dataclass(frozen=True)
class Record:
    member: Member
    weeks: list[Week]
    best_weeks: int | None

    @property
    def totals(self) -> list[int]:
        counts = Counter(week.state for week in self.weeks)
        return [counts[state] for state in TOTALLED]

    @property
    def best_totals(self) -> list[int]:
        """The same for the best weeks alone. An excused week counts neither way."""
        counted = [week.state for week in self.weeks if week.state in BEST_FIRST]
        counts = Counter(sorted(counted, key=BEST_FIRST.index)[: self.best_weeks])
        return [counts[state] for state in BEST_FIRST]

    @property
    def best(self) -> str:
        counts = zip(self.best_totals, BEST_FIRST, strict=True)
        return ", ".join(f"{count} {state.label.lower()}" for count, state in counts if count)


def counted_readings(viewer: Viewer) -> QuerySet[Reading]:
    expects_a_step = Q(*[(f"{step}_mode", Mode.EXPECTED) for step in Step], _connector=Q.OR)
    return Reading.objects.visible_to(viewer).announced().filter(expects_a_step)


def records(readings: Sequence[Reading], members: Sequence[Member]) -> list[Record]:
    steps = defaultdict(list)
    for standing in standings(readings, members):
        if standing.is_expected:
            steps[standing.reading.pk, standing.member.pk].append(standing)
    return [
        Record(
            member,
            [Week(reading, member, steps[reading.pk, member.pk]) for reading in readings],
            member.group.best_weeks,
        )
        for member in members
    ]


def as_table(
    readings: Sequence[Reading], members: Sequence[Member], best_weeks: int | None
) -> Iterator[list[object]]:
    """The rows of the spreadsheet, under a header."""
    best = [f"{_('Best %d') % best_weeks}: {state.label}" for state in BEST_FIRST if best_weeks]
    weeks = [reading.day.isoformat() for reading in readings]
    yield [_("Name"), _("Address"), *[str(state.label) for state in TOTALLED], *best, *weeks]
    # A few members at a time, since a large course's whole history would not fit in memory.
    for start in range(0, len(members), 50):
        for record in records(readings, members[start : start + 50]):
            yield [
                record.member.name,
                record.member.email,
                *record.totals,
                *(record.best_totals if best_weeks else []),
                *[week.label for week in record.weeks],
            ]
