"""Finding a table's headings, and with them the columns that hold names and addresses."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from .columns import Column, is_own_address, is_staff_address, meaning_of
from .names import is_spelled_by, is_whole_name

MAX_COLUMNS = 500

_SEPARATORS = "\t;,|"
_ROWS_TO_SEARCH = 40
_ROWS_TO_SAMPLE = 200
_MOST_COLUMNS_OF_A_KIND = 8
_NO_VALUE = {"", "-", "--", "–", "—", "n/a", "N/A", "#N/A", "null", "NULL"}
_MARK = re.compile(r"\d+(?:[.,]\d+)?%?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __str__(self) -> str:
        return ", ".join(filter(None, self.cells))

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Headings:
    separator: str
    row: Row
    columns: dict[Column | None, list[int]]

    def values(self, row: Row, *meanings: Column) -> list[str]:
        places = (self.columns[meaning][:_MOST_COLUMNS_OF_A_KIND] for meaning in meanings)
        cells = map(row.cell, chain.from_iterable(places))
        return [cell for cell in cells if cell not in _NO_VALUE]

    def value(self, row: Row, *meanings: Column) -> str:
        return next(iter(self.values(row, *meanings)), "")


def rows_of(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        row = Row(line, [_unguarded(cell.strip()) for cell in cells[:MAX_COLUMNS]])
        if any(row.cells):
            yield row
        line = reader.line_num + 1


def _unguarded(cell: str) -> str:
    """Some systems write ="text", so that a spreadsheet leaves the text alone."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def find_headings(text: str) -> Headings | None:
    """The row, and the separator, that give the most headings that we understand."""
    candidates = (found for separator in _SEPARATORS for found in _candidates(text, separator))
    return max(candidates, key=_score, default=None)


def _candidates(text: str, separator: str) -> Iterator[Headings]:
    is_below_an_address = False
    with suppress(csv.Error):
        for row in islice(rows_of(text, separator), _ROWS_TO_SEARCH):
            if "@" in str(row):
                is_below_an_address = True
                continue
            headings = Headings(separator, row, defaultdict(list))
            for place, cell in enumerate(row.cells):
                headings.columns[meaning_of(cell)].append(place)
            has_address, known, width = _score(headings)
            # One familiar word could as well be a title, or a cell such as "Student".
            is_enough = has_address and (width > 1 or Column.LOGIN in headings.columns)
            if known > 1 or (is_enough and not is_below_an_address):
                yield headings


def _score(headings: Headings) -> tuple[bool, int, int]:
    # "Enrolled" and "Withdrawn" stand in people's rows more often than above them.
    known = headings.columns.keys() - {None, Column.SOMEONE_ELSE, Column.ENROLLED, Column.WITHDRAWN}
    has_address = bool(known & {Column.ADDRESS, Column.LOGIN})
    return has_address, len(known), sum(map(bool, headings.row.cells))


def judge_by_content(headings: Headings, rows: list[Row]) -> None:
    """Correct what the headings suggest by what stands under them."""
    columns, sample = headings.columns, rows[:_ROWS_TO_SAMPLE]

    def is_mostly(place: int, fits: Callable[[str], object]) -> bool:
        """People differ, so a value counts once: a course's name is no match."""
        return 2 * len({row.cell(place) for row in sample if fits(row.cell(place))}) > len(sample)

    with_addresses = {place for row in rows for place, cell in enumerate(row.cells) if "@" in cell}
    titles = headings.row.cells
    # "E-mail 1" goes before "E-mail 2", wherever it stands.
    columns[Column.ADDRESS] = sorted(
        with_addresses.intersection(columns[Column.ADDRESS]),
        key=lambda at: (not is_own_address(titles[at]), re.findall(r"\d", titles[at]), at),
    )
    if not with_addresses.intersection(columns[Column.ADDRESS] + columns[Column.LOGIN]):
        others = columns[Column.ID] + columns[Column.NAME] + columns[None]
        found = [place for place in others if is_mostly(place, lambda cell: "@" in cell)]
        columns[Column.ADDRESS], columns[Column.OTHER_ADDRESS] = found[:1], found[1:]
    # One address for several people is their adviser's or their lab's.
    _set_aside(columns, lambda place: _is_shared(place, sample))
    if any(is_own_address(titles[place]) for place in columns[Column.ADDRESS]):
        _set_aside(columns, lambda place: is_staff_address(titles[place]))
    if not columns[Column.ADDRESS] and not columns[Column.LOGIN]:
        # A "user ID" is a login in some systems and a serial number in others.
        ids = columns[Column.ID]
        columns[Column.LOGIN] = [place for place in ids if is_mostly(place, _starts_with_letter)]
    # Under "Student" or "User" there may be a number or a login, and the name elsewhere.
    columns[Column.NAME].sort(key=lambda place: not is_mostly(place, is_whole_name))
    if not any(columns[meaning] for meaning in Column if "NAME" in meaning.name):
        named = [at for at in columns[Column.SOMEONE_ELSE] if _owns_addresses(at, headings, sample)]
        found = [place for place in named + columns[None] if is_mostly(place, is_whole_name)]
        columns[Column.NAME] = found[:1]
    # Among marks, "Dropped" is said of a quiz.
    columns[None] = [
        place
        for place in columns[None]
        if not any(_MARK.fullmatch(row.cell(place)) for row in sample)
    ]


def _set_aside(columns: dict[Column | None, list[int]], is_others: Callable[[int], bool]) -> None:
    """Take such columns for other people's addresses, unless there are no others."""
    others = list(filter(is_others, columns[Column.ADDRESS]))
    if own := [place for place in columns[Column.ADDRESS] if place not in others]:
        columns[Column.ADDRESS] = own
        columns[Column.OTHER_ADDRESS] += others


def _owns_addresses(place: int, headings: Headings, rows: list[Row]) -> bool:
    """Under "Professor,Email" the list is of professors. Under "Email,Adviser" it is not."""
    if place == 0 and re.fullmatch(r"(?i)e?-?mail( address)?", headings.row.cell(1)):
        return True
    spelled = (is_spelled_by(row.cell(place), headings.value(row, Column.ADDRESS)) for row in rows)
    return 2 * sum(spelled) > len(rows)


def _is_shared(place: int, rows: list[Row]) -> bool:
    addresses = [row.cell(place).lower() for row in rows if "@" in row.cell(place)]
    return 0 < 3 * len(set(addresses)) <= 2 * len(addresses)


def _starts_with_letter(cell: str) -> bool:
    return cell[:1].isalpha()
