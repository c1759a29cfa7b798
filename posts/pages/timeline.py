"""The row of a reading's steps, with the meeting among them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from posts.standing import Standing
from readinggroup.groups.models import Step
from readings.models import Reading


class Stage(NamedTuple):
    name: str
    when: datetime
    is_over: bool
    is_meeting: bool = False
    is_done: bool = False
    is_current: bool = False


def timeline(reading: Reading, standings: Sequence[Standing]) -> list[Stage]:
    """With the viewer's own deadlines and what they have done, if they have standings."""
    if not reading.steps or reading.is_cancelled:
        return []
    now = timezone.now()
    own = {each.step: each for each in standings}
    stages = []
    for step in reading.steps:
        standing = own.get(step)
        due = standing.due if standing else reading.due(step)
        stages.append(
            Stage(
                name=str(step.label),
                when=due,
                is_over=due < now
                and not (standing and standing.is_owed and standing.is_worth_doing),
                is_done=bool(standing and standing.done_at),
            )
        )
    meeting = Stage(_("Meeting"), reading.meets_at, reading.ends_at < now, is_meeting=True)
    stages.insert(len(stages) - (Step.REFLECTION in reading.steps), meeting)
    for place, stage in enumerate(stages):
        if not (stage.is_over or stage.is_done):
            stages[place] = stage._replace(is_current=True)
            break
    return stages
