"""What the cells of one line hold, where no heading says: addresses, names, a role, a status."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from . import roles
from .names import is_spelled_by, is_whole_name
from .recipients import ADDRESS, addresses_in

LOGIN = re.compile(r"[a-z][a-z0-9._-]*")

_LONGEST_ROW = 2_000
# A family name. Nobody writes the role like this.
_TA = "Ta"
_NAMED_ADDRESS = re.compile(r"([^<>@]*)<([^<>\s]+@[^<>\s]+)>")
_BETWEEN_ADDRESSES = re.compile(r"[\s,;/]*")
_TEAM = re.compile(r"(?i)\b(?:team|group|lab|section|pair|cohort|class|everyone|people)s?\b|:$")
_SUBJECT = re.compile(
    r"(?i)\b(?:sciences?|studies|engineering|learning|\w{3,}(?:ics|ology|istry)"
    r"|department|dept|school|faculty|institute|university|student|year)\b"
)


@dataclass(frozen=True)
class Listed:
    """An address, with the cells beside it that could be its owner's name."""

    address: str
    column: int
    words: list[str]

    @property
    def is_named(self) -> bool:
        """Whether the address bears the name out, as it would not "Computer Science"."""
        return is_spelled_by(" ".join(self.words), self.address)

    @property
    def has_name(self) -> bool:
        """An address such as s17@ bears nothing out, so the words may speak for themselves."""
        name = " ".join(self.words)
        is_no_name = _SUBJECT.search(name) or _TEAM.search(name)
        return self.is_named or (is_whole_name(name) and not is_no_name)


@dataclass
class SheetRow:
    line: int
    text: str
    # Where other rows have a role.
    role_columns: frozenset[int] = frozenset()

    @cached_property
    def separator(self) -> str:
        unquoted = re.sub('"[^"]*"', '""', self.text)
        return next((each for each in ("\t", ";", "|", ", ", ",") if each in unquoted), "")

    @cached_property
    def cells(self) -> list[str]:
        """Empty ones too, since an address is also known by its column."""
        if len(self.text) > _LONGEST_ROW:
            return []
        if not self.separator:
            return self._cells_between_spaces()
        cells = next(csv.reader([self.text], delimiter=self.separator[0], skipinitialspace=True))
        return [cell.strip() for cell in cells]

    @cached_property
    def listed(self) -> list[Listed]:
        """Nothing, if some address is part of running text."""
        found: list[tuple[str, int]] = []
        runs: list[list[str]] = [[]]
        for column, cell in enumerate(self._cells_but_roles):
            if self.separator == "\t" and (named := _NAMED_ADDRESS.fullmatch(cell)):
                runs[-1].append(named[1].strip(' "'))
                cell = named[2]
            if "@" not in cell:
                runs[-1].append(cell)
            elif not _BETWEEN_ADDRESSES.fullmatch(ADDRESS.sub("", cell)):
                return []
            for address in addresses_in(cell):
                found.append((address, column))
                runs.append([])
        names = [name_cells(run) for run in runs]
        # Names stand before their addresses, unless the first address has none there.
        if not names[0] or (names[1:] and _are_logins(names[0]) and not _are_logins(names[1])):
            names = names[1:]
        return [Listed(*each, words) for each, words in zip(found, names, strict=False)]

    @property
    def is_cells(self) -> bool:
        return bool(self.listed) and sum(map(bool, self.cells)) > 1

    @property
    def words(self) -> list[str]:
        """The cells that could be the name of the line's first person."""
        if not self.listed:
            return name_cells(self._cells_but_roles)
        return next((each.words for each in self.listed if each.words), [])

    @property
    def has_persons_name(self) -> bool:
        return bool(self.words) and not _TEAM.search(self.words[0])

    @cached_property
    def logins(self) -> list[str]:
        """All cells if they are all logins, or else the first that is one."""
        cells = [cell for cell in self.cells if cell and not roles.is_status(cell)]
        logins = [cell for cell in cells if LOGIN.fullmatch(cell)]
        return logins if logins == cells else logins[:1]

    def columns_of(self, is_wanted: Callable[[str], bool]) -> set[int]:
        """Where it has such cells, apart from those that are part of a name."""
        in_names = {*self.words, *(word for each in self.listed for word in each.words)}
        found = (place for place, cell in enumerate(self.cells) if is_wanted(cell))
        return {place for place in found if self.cells[place] not in in_names}

    @property
    def _cells_but_roles(self) -> list[str]:
        return [
            "" if column in self.role_columns and roles.is_role(cell) and cell != _TA else cell
            for column, cell in enumerate(self.cells)
        ]

    def _cells_between_spaces(self) -> list[str]:
        """Tabs often arrive as spaces, which leaves a name and then addresses."""
        name, *gaps = (gap.strip() for gap in ADDRESS.split(self.text))
        if len(gaps) > 1 and is_whole_name(name) and not any(gaps[:-1]):
            return [name, *ADDRESS.findall(self.text), gaps[-1]]
        return [self.text]


def sheet_rows(lines: Iterable[tuple[int, str]]) -> list[SheetRow]:
    """A word such as Tutor can be a family name, but not in a column of roles."""
    rows = [SheetRow(*line) for line in lines]
    found = (row.columns_of(roles.is_role) for row in rows if len(row.cells) > 1)
    columns = frozenset[int]().union(*found)
    return [replace(row, role_columns=columns) for row in rows] if columns else rows


def name_cells(cells: list[str]) -> list[str]:
    words = [
        cell
        for cell in cells
        if cell[:1].isalpha() and not re.search(r"[@\d_]", cell) and not roles.is_status(cell)
    ]
    # Among capitalised names, a lower-case word is a login.
    words = [word for word in words if not LOGIN.fullmatch(word)] or words
    return [
        word
        for index, word in enumerate(words)
        if not roles.is_role(word) or _completes_a_name(words, index)
    ]


def _completes_a_name(words: list[str], index: int) -> bool:
    """In "Ta, Linh" it is a family name. In "Linh, TA" and "Linh Vo, Guest" it is a role."""
    if index > 1 or len(words) < 2 or not roles.is_also_a_name(words[index]):
        return False
    word, other = words[index], words[1 - index]
    if roles.is_role(other) or word.isupper() != other.isupper():
        return False
    others = [each for each in words if not roles.is_role(each)]
    is_half_a_name = " " not in other and "," not in other and (index == 1 or len(others) == 1)
    return is_half_a_name or (word == _TA and index == 0)


def _are_logins(words: list[str]) -> bool:
    return all(map(LOGIN.fullmatch, words))
