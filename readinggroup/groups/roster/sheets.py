"""People in rows without headings. What one row leaves open, the others may settle."""

import re
from collections import Counter, defaultdict

from django.utils.translation import gettext as _

from . import roles
from .cells import Listed, SheetRow
from .entries import Roster
from .names import NameOrder, is_east_asian, is_given_name, is_spelled_by, is_whole_name, spoken

# A row's separator, and the columns of its addresses.
Layout = tuple[str | int, ...]

# A person's own, a private one and an adviser's. A line with more is a list.
_MOST_ADDRESSES_OF_ONE = 3
_TITLE = re.compile(r"(?:prof|professor|dr)\b", re.IGNORECASE)


class Sheet:
    def __init__(self, rows: list[SheetRow], roster: Roster) -> None:
        self.roster = roster
        # Where most names take two cells, "Mary Ann" is only half of one.
        halves = sum(len(row.words) > 1 and " " not in row.words[0] for row in rows)
        self.is_split = 2 * halves > len(rows)
        self.given_first: Counter[str] = Counter()
        for row in rows:
            for each in row.listed[:1]:
                self.given_first[row.separator] += _given_first(row.words, each.address)

        crowded = [row for row in rows if len(row.listed) > 1]
        self.layouts = Counter(map(_layout, crowded))
        self.shared = _shared(crowded)
        tables = [row for row in crowded if self._is_table(row)]
        self.with_advisers = {_layout(row) for row in tables if self._shows_an_adviser(row)}
        self.with_advisers |= _with_one_status(tables)
        self.is_one_a_row = 2 * sum(map(self._shows_one_person, crowded)) > len(crowded)
        # For each column of other people's addresses, the column of the person's own.
        self.own_column = {
            other.column: own.column
            for row in crowded
            if self._is_one_person(row) and (own := self._own(row))
            for other in row.listed
            if other.column != own.column
        }

    def read(self, row: SheetRow) -> None:
        if self._is_one_person(row):
            own = self._own(row)
            others = [
                ("" if each.words is row.words else self._name_of(row, each), each.address)
                for each in row.listed
                if each is not own
            ]
            self._add(row, row.words, own.address, others=others, lacks=self._lacks_own(row))
            return
        is_in_doubt = self._is_table(row) and bool(row.words)
        for each in row.listed:
            remark = _("Read as one of several people on line %d.") % row.line
            words = each.words if row.has_persons_name else []
            self.roster.add(
                row.line,
                row.text,
                name=self._name(row, words, each.address),
                address=each.address,
                remark=remark if is_in_doubt else "",
                left_out_because=roles.marked(_status_after(each, row)),
            )

    def read_logins(self, row: SheetRow) -> None:
        for login in row.logins:
            self._add(row, [word for word in row.words if word not in row.logins], login)

    def _add(
        self,
        row: SheetRow,
        words: list[str],
        address: str,
        *,
        others: list[tuple[str, str]] | None = None,
        lacks: str = "",
    ) -> None:
        in_name = [word for word in words[:2] if roles.is_role(word)]
        rest = [cell for cell in row.cells if cell not in in_name]
        statuses = [cell for cell in rest if roles.is_status(cell)]
        remarks = [roles.marked(status) for status in statuses if roles.is_in_doubt(status)]
        remarks += [_("“%s” is read as a name, not a role.") % word for word in in_name]
        self.roster.add(
            row.line,
            row.text,
            name=self._name(row, words, address),
            address=address,
            takes_part=not any(roles.is_role(cell) and roles.owes_nothing(cell) for cell in rest),
            remark=" ".join(remarks),
            left_out_because=roles.marked(next(filter(roles.says_gone, statuses), "")) or lacks,
            others=others or (),
        )

    def _is_table(self, row: SheetRow) -> bool:
        return row.separator == "\t" or self.layouts[_layout(row)] > 1

    def _shows_an_adviser(self, row: SheetRow) -> bool:
        names = (" ".join(each.words) for each in row.listed)
        first, *later = (_TITLE.match(name) or roles.names_an_adviser(name) for name in names)
        return any(map(self._is_shared, row.listed)) or (any(later) and not first)

    def _is_shared(self, listed: Listed) -> bool:
        return (listed.column, listed.address.lower()) in self.shared

    def _is_one_person(self, row: SheetRow) -> bool:
        """A row with no name goes the way of the others."""
        is_short = len(row.listed) <= _MOST_ADDRESSES_OF_ONE
        return self._shows_one_person(row) or (self.is_one_a_row and is_short and not row.words)

    def _shows_one_person(self, row: SheetRow) -> bool:
        if len(row.listed) == 1:
            return True
        if len(row.listed) > _MOST_ADDRESSES_OF_ONE:
            return False
        if _layout(row) in self.with_advisers:
            return True
        first, *later = (" ".join(each.words) for each in row.listed)
        look_like_names = any(
            name and (is_whole_name(name) or not is_whole_name(first)) for name in later
        )
        # In a table, the words before a second address are as often a subject as a name.
        has_more_names = any(each.has_name for each in row.listed[1:]) or (
            look_like_names and not self._is_table(row)
        )
        return row.has_persons_name and not has_more_names

    def _own(self, row: SheetRow) -> Listed:
        """The first address, unless others have it too, or only a later one spells the name."""
        name = " ".join(row.words[:2])
        return min(
            row.listed,
            key=lambda each: (self._is_shared(each), not is_spelled_by(name, each.address)),
        )

    def _lacks_own(self, row: SheetRow) -> str:
        """Why the row's only address is not taken, if the cell for the person's own is empty."""
        only, *more = row.listed
        own = self.own_column.get(only.column)
        if more or only.is_named or own is None or any(row.cells[own : own + 1]):
            return ""
        return _("Its only address is where other lines have someone else’s.")

    def _name_of(self, row: SheetRow, other: Listed) -> str:
        return self._name(row, other.words, other.address) if other.has_name else ""

    def _name(self, row: SheetRow, words: list[str], address: str) -> str:
        """The first cell, with the next if the first is only a part of a name."""
        if len(words) < 2 or "," in words[0]:
            return "".join(words[:1])
        first, second = words[:2]
        suggested = _given_first(words, address)
        if " " in first and not (self.is_split or first[0].islower() or suggested < 0):
            return first
        self.roster.needs_name_order = True
        if self.roster.name_order:
            is_given_first = self.roster.name_order == NameOrder.GIVEN_FIRST
        elif lead := self.given_first[row.separator] or suggested:
            is_given_first = lead > 0
        else:
            is_given_first = not _is_family_first(first, second)
        return spoken(first, second) if is_given_first else spoken(second, first)


def _given_first(words: list[str], address: str) -> int:
    """1 if the address suggests that the given name comes first, -1 if second, or else 0."""
    if len(words) < 2:
        return 0
    first, second = words[:2]
    is_first = " " not in first and is_given_name(first, family=second, address=address)
    return is_first - is_given_name(second, family=first, address=address)


def _is_family_first(first: str, second: str) -> bool:
    """Whether the words alone say so, as those of "Ta, Linh" and "de Wit, Tom" do."""
    has_particle = first[0].islower() and not second[0].islower()
    return has_particle or roles.is_role(first) or is_east_asian(first + second)


def _with_one_status(rows: list[SheetRow]) -> set[Layout]:
    """Layouts with one column of statuses or of roles. Several people would each have theirs."""
    statuses, role_columns = defaultdict[Layout, set[int]](set), defaultdict[Layout, set[int]](set)
    for row in rows:
        if row.has_persons_name:
            statuses[_layout(row)] |= row.columns_of(roles.is_status)
            role_columns[_layout(row)] |= row.columns_of(roles.is_role)
    return {each for each in statuses if max(len(statuses[each]), len(role_columns[each])) == 1}


def _layout(row: SheetRow) -> Layout:
    return row.separator[:1], *(each.column for each in row.listed)


def _shared(rows: list[SheetRow]) -> set[tuple[int, str]]:
    """The addresses that stand in one column for different people."""
    people = defaultdict(set)
    for row in rows:
        who = " ".join(row.words) if row.has_persons_name else row.listed[0].address.lower()
        for each in row.listed:
            people[each.column, each.address.lower()].add(who)
    return {address for address, found in people.items() if len(found) > 1}


def _status_after(listed: Listed, row: SheetRow) -> str:
    following = "".join(row.cells[listed.column + 1 : listed.column + 2])
    return following if roles.says_gone(following) else ""
