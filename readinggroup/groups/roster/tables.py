"""Rosters with column headings, as course systems, contact books and mailing lists export them."""

import csv
import re
from contextlib import suppress
from datetime import date, datetime, time
from itertools import chain

from dateutil import parser
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from . import roles
from .columns import Column
from .entries import Roster
from .headings import Headings, Row, judge_by_content, rows_of
from .names import join_name, tidy_name
from .recipients import addresses_in, read_recipients

_END = "\x1a"

# The accounts with which teachers preview a course in Canvas and Blackboard.
_PREVIEW_LOGIN = re.compile(r"[0-9a-f]{40}|.*_previewuser(@.*)?")
_BARE_ADDRESS = re.compile(r"^[^\s@]++@\S+$|<[^\s<>@]++@[^\s<>]++>$")
_YES = {"y", "yes", "true", "x", "1"}
_DATE = re.compile(r"(?=.*\d\d)(?!\d+\.\d+$).{4,40}")
# Systems fill an empty date with one such as 1900-01-01 or 1970-01-01.
_FIRST_REAL_DAY = date(1971, 1, 1)
_NOBODY = {"points possible", "test student", "total", "totals", "average", "overall average"}


def read_table(text: str, headings: Headings, roster: Roster) -> None:
    rows = _all_rows(text, headings.separator)
    judge_by_content(headings, [row for row in rows if row.line > headings.row.line])
    for row in rows:
        if row.line < headings.row.line:
            roster.skip(row.line, str(row), _("It is above the column headings."))
        elif row.cells != headings.row.cells:
            _read_row(row, headings, roster)


def _all_rows(text: str, separator: str) -> list[Row]:
    # An open quotation mark swallows all that follows it, and so would swallow this end mark.
    rows: list[Row] = []
    with suppress(csv.Error):
        for row in rows_of(f"{text}\n{_END}", separator):
            if row.cells == [_END]:
                return rows
            rows.append(row)
    raise ValidationError(
        _("A quotation mark near line %d is never closed. Remove it and try again.") % rows[-1].line
    )


def _read_row(row: Row, headings: Headings, roster: Roster) -> None:
    name = _name_in(row, headings)
    # Brightspace puts # before every login.
    login = headings.value(row, Column.LOGIN).lstrip("#")
    cells = headings.values(row, Column.ADDRESS, Column.LOGIN)
    address = next((cell.lstrip("#") for cell in cells if "@" in cell), "")
    gone = _why_gone(row, headings)

    if _PREVIEW_LOGIN.fullmatch(login) or (not address and tidy_name(name).lower() in _NOBODY):
        roster.skip(row.line, str(row), _("It is not a person."))
    elif address or login:
        written_name, address = _split_cell(address or login)
        listed = " ".join(headings.values(row, Column.ADDRESS, Column.OTHER_ADDRESS))
        roster.add(
            row.line,
            str(row),
            name=name if tidy_name(name) else written_name,
            address=address,
            takes_part=not roles.owes_nothing(headings.value(row, Column.ROLE))
            and not roles.is_no(headings.value(row, Column.TAKES_PART)),
            remark=_remark(row, headings),
            left_out_because=gone,
            others=[("", other) for other in addresses_in(listed)],
        )
    elif gone:
        roster.skip(row.line, str(row), gone)
    elif len(row.cells) != len(headings.row.cells) and _has_bare_address(row):
        # Typed by hand, with a cell left out or a comma left unquoted.
        read_recipients(
            row.line, re.sub(r"(?<!\S)([^\s@<]++@[^\s,]+).*", r"<\1>", str(row)), roster
        )
    elif cells:
        roster.skip(row.line, str(row), _("“%s” is not a mail address.") % cells[0][:80])
    else:
        roster.skip(row.line, str(row), _("It has no address."))


def _name_in(row: Row, headings: Headings) -> str:
    whole, nickname = headings.value(row, Column.NAME), headings.value(row, Column.NICKNAME)
    last = len(headings.row.cells) - 1
    if headings.columns[Column.NAME] == [last] and len(row.cells) == last + 2:
        whole = ", ".join(row.cells[last:])  # "Lind, Zoë", left unquoted.
    given = headings.value(row, Column.GIVEN_NAME)
    family = headings.value(row, Column.FAMILY_NAME)
    if family and not (given or whole) and family not in nickname:
        given = nickname
    middle = headings.value(row, Column.MIDDLE_NAME)
    return join_name(whole=whole, given=given, middle=middle, family=family) or nickname


def _has_bare_address(row: Row) -> bool:
    return str(row).count("@") == 1 and any(_BARE_ADDRESS.search(cell) for cell in row.cells)


def _split_cell(cell: str) -> tuple[str, str]:
    """The name, if any, and the first address in a cell that may hold several."""
    if bracketed := re.match(r"([^<]*)<([^<>]*)>", cell) or re.match(r"([^(@]*)\(([^()]*)\)", cell):
        return bracketed[1], bracketed[2].strip().removeprefix("mailto:")
    cell = cell.partition(" (")[0]
    several = cell.count("@") > 1
    first = re.split(r":::|[\s,;/|]", cell, maxsplit=1)[0] if several else cell
    return "", first.strip(" ,;.'\"").removeprefix("mailto:")


def _why_gone(row: Row, headings: Headings) -> str:
    statuses = filter(roles.has_left, headings.values(row, Column.STATUS, Column.ENROLLED))
    # A cell that says only "Withdrawn" needs no heading that we know.
    unknown = [*headings.columns[Column.ROLE], *headings.columns[None]]
    unknown += range(len(headings.row.cells), len(row.cells))
    if status := next(chain(statuses, filter(roles.says_withdrawn, map(row.cell, unknown))), ""):
        return roles.marked(status)
    if any(map(roles.is_no, headings.values(row, Column.ENROLLED))):
        return _("Marked as not enrolled.")
    if any(map(_says_dropped, headings.values(row, Column.WITHDRAWN))):
        return _("Marked as withdrawn.")
    return ""


def _says_dropped(answer: str) -> bool:
    """A date does once it has come, whichever of its numbers is the month."""
    if answer.lower() in _YES or roles.says_gone(answer):
        return True
    if not _DATE.fullmatch(answer):
        return False
    long_ago = datetime.combine(_FIRST_REAL_DAY, time())  # For a date without a year.
    for is_day_first in {False, not answer[:4].isdigit()}:
        with suppress(ValueError, ArithmeticError):
            read = parser.parse(
                answer, default=long_ago, dayfirst=is_day_first, fuzzy=True, ignoretz=True
            )
            if _FIRST_REAL_DAY <= read.date() <= timezone.localdate():
                return True
    return False


def _remark(row: Row, headings: Headings) -> str:
    if roles.is_no(headings.value(row, Column.AVAILABLE)):
        return _("Marked as unavailable.")
    return roles.marked(next(filter(roles.is_in_doubt, headings.values(row, Column.STATUS)), ""))
