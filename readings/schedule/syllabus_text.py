"""Reading a syllabus that was typed as a list, or pasted from a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readings.models import Reading
from readings.papers.actions import read_paste
from readings.papers.citations import Citation, read_bibliography

from .typed_days import DATE, PUNCTUATION, read_day

MOST_CELLS = 3000

_MARKER = re.compile(r"(?:[-*•]|\d{1,3}[.)])\s+|week \d+\s*[-–—:.]\s*", re.IGNORECASE)
_WEEK_NUMBER = re.compile(r"(?:week )?\d{1,2}", re.IGNORECASE)
_HEADING = re.compile(r"(?:week|date|day|papers?|readings?|title|leader|presenter)", re.IGNORECASE)
_DATE_AND_COMMA = re.compile(
    rf"(?:^|[,;]){DATE.pattern}(?P<separator>[,;])\S", DATE.flags | re.MULTILINE
)
_HOLIDAY = re.compile(
    r"no (?:class|meeting|seminar)(?:$|\s*[-–—:(,]\s*(?P<reason>[^)]*)\)?)"
    r"|(?P<name>holiday|\w+ (?:break|holiday|recess))",
    re.IGNORECASE,
)
_LECTURE = re.compile(r"lecture(?P<number> \d+)?\s*:\s*(?P<title>.+)", re.IGNORECASE)
_TALK = re.compile(r"(?:guest )?talk(?: by (?P<speaker>[^:]+))?:\s*(?P<title>.+)", re.IGNORECASE)


@dataclass
class Entry:
    """One meeting of a syllabus."""

    day: date | None = None
    leader: Member | None = None
    format: str = Reading.Format.PAPER
    title: str = ""
    speaker: str = ""
    # The reason, which may be empty, if there is no meeting.
    holiday: str | None = None
    papers: list[Citation] = field(default_factory=list)


@dataclass
class Syllabus:
    entries: list[Entry]
    skipped: list[str]


def read_syllabus(text: str, members: Sequence[Member], today: date) -> Syllabus:
    """With dates, each starts a meeting and takes the lines under it. Without, each line does."""
    if read_bibliography(text) is not None:
        return Syllabus([Entry(papers=[paper]) for paper in read_paste(text)], [])
    rows = _rows(text)
    has_dates = any(map(DATE.match, (cell for row in rows for cell in row)))
    syllabus, leaders = Syllabus([], []), _Leaders(members, rows)
    for row in rows:
        is_dated = any(map(DATE.match, row))
        is_heading = not is_dated and any(map(_HEADING.fullmatch, row))
        if is_heading or (has_dates and not is_dated and not syllabus.entries):
            syllabus.skipped.append(" ".join(row).strip())
            continue
        if is_dated or not has_dates:
            syllabus.entries.append(Entry())
        try:
            _read_row(row, syllabus.entries[-1], leaders, today)
        except ValidationError as refusal:
            words = {"line": " ".join(row).strip()[:80], "reason": " ".join(refusal.messages)}
            raise ValidationError(_("In “%(line)s”: %(reason)s") % words) from None
    return syllabus


def _rows(text: str) -> list[list[str]]:
    if (separator := _separator(text)) == "|":
        rows = [line.strip("| ").split("|") for line in text.splitlines()]
    else:
        # Spreadsheets put quotes around a cell that holds several lines.
        rows = list(csv.reader(io.StringIO(text, newline=None), delimiter=separator))
    rows = [row for row in rows if any(cell.strip(PUNCTUATION) for cell in row)]
    if sum(map(len, rows)) > MOST_CELLS:
        message = _("That is over %(most)d lines or cells. Paste one term at a time.")
        raise ValidationError(message % {"most": MOST_CELLS})
    return [[_unmarked(cell) for cell in row] for row in rows]


def _separator(text: str) -> str:
    """Titles hold commas too, so those part columns only where one is joined to a date."""
    if "\t" in text:
        return "\t"
    if "|" not in text and (row := _DATE_AND_COMMA.search(text)):
        return row["separator"]
    return "|"


def _unmarked(cell: str) -> str:
    cell = cell.replace("\xa0", " ").strip()
    rest = cell[marker.end() :] if (marker := _MARKER.match(cell)) else cell
    # In "14. Jan" the number is the day, not a list's.
    return cell if DATE.match(cell) and not DATE.match(rest) else rest


class _Leaders:
    """Finds members by address, name or first name, and notes which column holds them."""

    def __init__(self, members: Sequence[Member], rows: list[list[str]]) -> None:
        self.known: dict[str, list[Member]] = {}
        for member in members:
            for name in {member.email, member.name, member.name.partition(" ")[0]} - {""}:
                self.known.setdefault(name.casefold(), []).append(member)
        self.columns = {
            (len(row), column)
            for row in rows
            for column, cell in enumerate(row)
            if len(row) > 2 and cell.casefold() in self.known
        }

    def named_in(self, row: list[str], column: int) -> Member | None:
        name = row[column]
        members = self.known.get(name.casefold(), [])
        if len(members) > 1:
            raise ValidationError(
                _("Several members are called %(name)s. Give the address.") % {"name": name}
            )
        if not members and (len(row), column) in self.columns:
            raise ValidationError(
                _("No member is called %(name)s. Invite them, or leave it blank.") % {"name": name}
            )
        return members[0] if members else None


def _read_row(row: list[str], entry: Entry, leaders: _Leaders, today: date) -> None:
    for column, cell in enumerate(row):
        if not entry.day and (found := DATE.match(cell)):
            entry.day, cell = read_day(found, today), cell[found.end() :].lstrip(PUNCTUATION)
        if not cell or _WEEK_NUMBER.fullmatch(cell) or cell.upper() in ("TBA", "TBC", "TBD"):
            continue
        if leader := leaders.named_in(row, column):
            entry.leader = leader
        elif holiday := _HOLIDAY.fullmatch(cell):
            entry.holiday = holiday["reason"] or holiday["name"] or ""
        elif lecture := _LECTURE.fullmatch(cell):
            entry.format = Reading.Format.LECTURE
            entry.title = cell if lecture["number"] else lecture["title"]
        elif talk := _TALK.fullmatch(cell):
            entry.format = Reading.Format.TALK
            entry.title, entry.speaker = talk["title"], talk["speaker"] or ""
        else:
            for line in filter(str.strip, cell.splitlines()):
                entry.papers += read_paste(_unmarked(line))
