"""What can be said about a reading, and how it is checked and filled in."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any, TypedDict
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group, Member, Mode, Step
from readinggroup.text import checked_text
from readings import dates
from readings.models import Reading
from readings.papers.actions import add_paper
from readings.papers.citations import Citation
from readings.papers.models import Paper

MOST_FOCUS_PAPERS = 30
NOTE_LENGTH = 10_000
ONE_LINE_FIELDS = ["title", "speaker", "place", "cancel_reason"]
TEXT_FIELDS = [*ONE_LINE_FIELDS, "abstract", "bio", "call_url"]
CHOICE_FIELDS = ["format", *(f"{step}_mode" for step in Step)]
STEP_FIELDS = [f"{step}_{part}" for step in Step for part in ("mode", "due")]

PaperSource = str | Citation | Paper


class Details(TypedDict, total=False):
    """What is left out stays as it was, or follows the group's pattern."""

    papers: Sequence[PaperSource]
    note: str
    format: str
    title: str
    speaker: str
    abstract: str
    bio: str
    leader: Member | None
    needs_leader: bool
    meets_at: datetime
    place: str
    call_url: str
    claim_mode: str
    commentary_mode: str
    reflection_mode: str
    claim_due: datetime
    commentary_due: datetime
    reflection_due: datetime
    cancel_reason: str
    form_key: UUID


def usual_reading(group: Group, day: date | None = None) -> Reading:
    """An unsaved reading as the group's pattern has it, by default on its next free day."""
    meets_at = dates.at(day or _next_free_day(group), group.hour, group.zone)
    return Reading(
        group=group,
        audience=Audience.of_schedule(group),
        meets_at=meets_at,
        place=group.place,
        call_url=group.call_url,
        **{f"{step}_mode": group.mode(step) for step in Step},
        **{f"{step}_due": dates.usual_deadline(group, step, meets_at) for step in Step},
    )


def _next_free_day(group: Group) -> date:
    """A meeting that was moved to another day still uses up its week."""
    now = timezone.now()
    readings = Reading.objects.in_group(group).coming().only("group", "meets_at")
    taken = {reading.day.isocalendar()[:2] for reading in readings}
    day = dates.usual_day(group, now)
    while day.isocalendar()[:2] in taken:
        day += dates.WEEK
    return day


def rendered(text: str, field: str, limit: int) -> dict[str, Any]:
    """The text fields of a reading or a claim, made ahead of the transaction that saves them."""
    checked_text(field, text, limit)
    content = Reading()
    content.set_text(text)
    return {"text": text, "html": content.html, "renderer_version": content.renderer_version}


def check_details(details: Details) -> None:
    """What can be refused without the database, before any work is done."""
    for field, value in details.items():
        if isinstance(value, datetime):
            dates.check_year(value, field)
        elif isinstance(value, str) and field in TEXT_FIELDS:
            checked_text(field, value, NOTE_LENGTH)
    if len(details.get("papers", [])) > MOST_FOCUS_PAPERS:
        message = _("A reading can have up to %(most)d focus papers.")
        raise ValidationError({"papers": message % {"most": MOST_FOCUS_PAPERS}})
    if (leader := details.get("leader")) and leader.removed_at:
        raise ValidationError({"leader": _("The leader must be a member of the group.")})


def fill_in(reading: Reading, details: Details) -> None:
    """Set the reading's own fields. Deadlines that are not given follow the meeting."""
    if _names_a_guest(reading, details):
        details = {"format": Reading.Format.TALK, **details}
    if details.get("format", reading.format) != reading.format and not details.get("papers"):
        _drop_paper_steps(reading, details["format"])
    if "meets_at" in details:
        _move(reading, details["meets_at"].astimezone(UTC))
    for field, value in details.items():
        if isinstance(value, datetime):
            setattr(reading, field, value.astimezone(UTC))
        elif field in ONE_LINE_FIELDS:
            setattr(reading, field, " ".join(str(value).split()))
        elif field not in ("papers", "note"):
            setattr(reading, field, value)
    if reading.leader_id:
        reading.needs_leader = True
    fields = {field.name for field in Reading._meta.fields}
    reading.clean_fields(exclude=fields - {*TEXT_FIELDS, *CHOICE_FIELDS}.intersection(details))


def _names_a_guest(reading: Reading, details: Details) -> bool:
    """A speaker makes it a guest talk, unless they present a paper or are a member."""
    speaker = " ".join(details.get("speaker", "").split())
    if not speaker or reading.speaker or reading.format != Reading.Format.PAPER:
        return False
    has_paper = details.get("papers", reading.pk and reading.papers)
    return not (has_paper or reading.group.members.current().filter(name__iexact=speaker).exists())


def _drop_paper_steps(reading: Reading, new_format: str) -> None:
    """With nothing to read for a lecture or a talk, there is nothing to write before it."""
    if new_format != Reading.Format.PAPER and not (reading.pk and reading.papers):
        reading.claim_mode = reading.commentary_mode = Mode.OFF


def _move(reading: Reading, meets_at: datetime) -> None:
    group = reading.group
    for step in Step:
        if reading.due(step) == dates.usual_deadline(group, step, reading.meets_at):
            due = dates.usual_deadline(group, step, meets_at)
        else:
            due = dates.follow(reading.due(step), reading.meets_at, meets_at, group.zone)
        setattr(reading, f"{step}_due", due)


def focus_papers(actor: Member, sources: Sequence[PaperSource]) -> list[Paper]:
    try:
        return [add_paper(actor=actor, paper=source) for source in sources]
    except ValidationError as refusal:
        raise ValidationError({"papers": refusal.messages}) from None
