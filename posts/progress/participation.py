"""A member's weeks, each summed up from its steps, and their totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from posts.standing import Standing, State, each_standing
from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

WORST_FIRST = [State.MISSING, State.OPEN, State.LATE, State.EXCUSED, State.ON_TIME, State.NOT_OWED]
TOTALLED = [State.ON_TIME, State.LATE, State.MISSING, State.EXCUSED]
BEST_FIRST = [State.ON_TIME, State.LATE, State.MISSING]


@dataclass(frozen=True)
class Week:
    """One member's steps in a reading that they do not lead."""

    member: Member
    steps: list[Standing]

    @property
    def is_behind(self) -> bool:
        return not self.member.removed_at and any(step.is_behind for step in self.steps)

    @property
    def state(self) -> State:
        return _worst(self.steps)


class Cell(NamedTuple):
    """How a week is counted and shown. A table has very many, of a few kinds that it shares."""

    state: State
    mark: str
    label: str


@dataclass(frozen=True)
class Record:
    member: Member
    weeks: list[Cell]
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
    usual = {state: Cell(state, state.value, str(state.label)) for state in State}
    cells = {member.pk: [usual[State.NOT_OWED]] * len(readings) for member in members}
    columns = {reading.pk: column for column, reading in enumerate(readings)}
    weeks = groupby(each_standing(readings, members), attrgetter("reading.id", "member.id"))
    for (reading_id, member_id), steps in weeks:
        cells[member_id][columns[reading_id]] = usual[_worst(steps)]
    for column, reading in enumerate(readings):
        if reading.leader_id in cells:
            # A week that the member led counts as on time.
            is_open = reading.is_coming and not reading.is_past_its_deadlines
            state = State.OPEN if is_open else State.ON_TIME
            cells[reading.leader_id][column] = Cell(state, "led", _("Leader"))
    return [Record(member, cells[member.pk], member.group.best_weeks) for member in members]


def _worst(steps: Iterable[Standing]) -> State:
    return min([step.state for step in steps], key=WORST_FIRST.index)


def as_table(
    readings: Sequence[Reading], members: Sequence[Member], best_weeks: int | None
) -> Iterator[list[object]]:
    """The rows of the spreadsheet, under a header."""
    best = [f"{_('Best %d') % best_weeks}: {state.label}" for state in BEST_FIRST if best_weeks]
    weeks = [reading.day.isoformat() for reading in readings]
    yield [_("Name"), _("Address"), *[str(state.label) for state in TOTALLED], *best, *weeks]
    for record in records(readings, members):
        yield [
            record.member.name,
            record.member.email,
            *record.totals,
            *(record.best_totals if best_weeks else []),
            *[week.label for week in record.weeks],
        ]
