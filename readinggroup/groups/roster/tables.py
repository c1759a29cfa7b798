"""Rosters with column headings, as course systems, contact books and mailing lists export them."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from . import roles
from .columns import Column, meaning_of
from .entries import Roster
from .lists import read_list_line
from .names import join_name, tidy_name

_SEPARATORS = "\t;,"
_ROWS_TO_SEARCH_FOR_HEADINGS = 40
_END = "\x1a"

# The accounts with which teachers preview a course in Canvas and Blackboard.
_PREVIEW_LOGIN = re.compile(r"[0-9a-f]{40}|.*_previewuser(@.*)?")
_NOBODY = {"points possible", "test student", "total", "totals", "average", "overall average"}
_NO_VALUE = {"", "-", "--", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan"}


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __str__(self) -> str:
        return ", ".join(filter(None, self.cells))


@dataclass(frozen=True)
class Headings:
    separator: str
    row: Row
    columns: dict[Column | None, list[int]]

    def values(self, row: Row, *meanings: Column) -> list[str]:
        places = (place for meaning in meanings for place in self.columns[meaning])
        cells = (row.cells[place] for place in places if place < len(row.cells))
        return [cell for cell in cells if cell.casefold() not in _NO_VALUE]

    def value(self, row: Row, *meanings: Column) -> str:
        return next(iter(self.values(row, *meanings)), "")


def find_headings(text: str) -> Headings | None:
    """The row, and the separator, that give the most headings that we understand."""
    best, best_score = None, (0, 0)
    for separator in _SEPARATORS:
        below_an_address = False
        with suppress(csv.Error):
            for row in islice(_rows(text, separator), _ROWS_TO_SEARCH_FOR_HEADINGS):
                if "@" in str(row):
                    below_an_address = True
                    continue
                columns = defaultdict(list)
                for place, cell in enumerate(row.cells):
                    columns[meaning_of(cell)].append(place)
                known = len(columns.keys() - {None, Column.SOMEONE_ELSE})
                width = sum(map(bool, row.cells))
                is_likely = width > 1 or Column.LOGIN in columns
                if is_likely and known > below_an_address and (known, width) > best_score:
                    best, best_score = Headings(separator, row, columns), (known, width)
    return best


def read_table(text: str, headings: Headings, roster: Roster) -> None:
    rows = _all_rows(text, headings.separator)
    _judge_by_content(headings, [row for row in rows if row.line > headings.row.line])
    for row in rows:
        if row.line < headings.row.line:
            roster.skip(row.line, str(row), _("It is above the column headings."))
        elif row.cells != headings.row.cells:
            _read_row(row, headings, roster)


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield Row(line, [cell.strip() for cell in cells])
        line = reader.line_num + 1


def _all_rows(text: str, separator: str) -> list[Row]:
    # An open quotation mark swallows all that follows it, and so would swallow this end mark.
    rows = []
    with suppress(csv.Error):
        for row in _rows(f"{text}\n{_END}", separator):
            if row.cells == [_END]:
                return rows
            rows.append(row)
    raise ValidationError(
        _("A quotation mark near line %d is never closed. Remove it and try again.") % rows[-1].line
    )


def _judge_by_content(headings: Headings, rows: list[Row]) -> None:
    """Correct what the headings suggest by what stands under them."""
    columns = headings.columns
    with_addresses = {place for row in rows for place, cell in enumerate(row.cells) if "@" in cell}
    promised = columns[Column.ADDRESS]
    columns[Column.ADDRESS] = [place for place in promised if place in with_addresses]
    # "E-mail 1" goes before "E-mail 2", wherever it stands.
    columns[Column.ADDRESS].sort(key=lambda place: re.findall(r"\d", headings.row.cells[place]))
    if not with_addresses.intersection(promised + columns[Column.LOGIN]):
        others = columns[Column.ID] + columns[Column.NAME] + columns[None]
        columns[Column.ADDRESS] = [
            place
            for place in others
            if 2 * sum("@" in "".join(row.cells[place : place + 1]) for row in rows) >= len(rows)
        ][:1]
    if not columns[Column.LOGIN] and not columns[Column.ADDRESS]:
        # A "user ID" is a login in some systems and a serial number in others.
        ids = (headings.value(row, Column.ID) for row in rows)
        if any(value[:1].isalpha() for value in ids):
            columns[Column.LOGIN] = columns[Column.ID]


def _read_row(row: Row, headings: Headings, roster: Roster) -> None:
    name = join_name(
        whole=headings.value(row, Column.NAME),
        given=headings.value(row, Column.GIVEN_NAME),
        middle=headings.value(row, Column.MIDDLE_NAME),
        family=headings.value(row, Column.FAMILY_NAME),
    ) or headings.value(row, Column.NICKNAME)
    # Brightspace puts # before every login.
    login = headings.value(row, Column.LOGIN).lstrip("#")
    cells = headings.values(row, Column.ADDRESS, Column.LOGIN)
    address = next((cell.lstrip("#") for cell in cells if "@" in cell), "")
    status = headings.value(row, Column.STATUS)

    if _PREVIEW_LOGIN.fullmatch(login) or (not address and tidy_name(name).lower() in _NOBODY):
        roster.skip(row.line, str(row), _("It is not a person."))
    elif roles.has_left(status):
        roster.skip(row.line, str(row), _("Marked “%s”.") % status)
    elif address or login:
        written_name, address = _split_cell(address or login)
        roster.add(
            row.line,
            str(row),
            name=name if tidy_name(name) else written_name,
            address=address,
            takes_part=not roles.owes_nothing(headings.value(row, Column.ROLE))
            and not roles.is_no(headings.value(row, Column.TAKES_PART)),
            remark=_remark(status, available=headings.value(row, Column.AVAILABLE)),
        )
    elif len(row.cells) != len(headings.row.cells) and _has_bare_address(row):
        # Typed by hand, with a cell left out or a comma left unquoted.
        read_list_line(row.line, re.sub(r"(?<!\S)(\S+@[^\s,]+).*", r"<\1>", str(row)), roster)
    elif cells:
        roster.skip(row.line, str(row), _("“%s” is not a mail address.") % cells[0][:80])
    else:
        roster.skip(row.line, str(row), _("It has no address."))


def _has_bare_address(row: Row) -> bool:
    return str(row).count("@") == 1 and any("@" in cell and " " not in cell for cell in row.cells)


def _split_cell(cell: str) -> tuple[str, str]:
    """The name, if any, and the first address in a cell that may hold several."""
    if bracketed := re.match(r"([^<]*)<([^<>]*)>", cell):
        return bracketed[1], bracketed[2].strip().removeprefix("mailto:")
    several = cell.count("@") > 1
    first = re.split(r":::|[\s,;/|]", cell, maxsplit=1)[0] if several else cell
    return "", first.strip(" ,;.'\"").removeprefix("mailto:")


def _remark(status: str, *, available: str) -> str:
    if roles.is_no(available):
        return _("Marked as unavailable.")
    return _("Marked “%s”.") % status[:80] if roles.is_in_doubt(status) else ""
