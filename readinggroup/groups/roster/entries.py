"""What a roster holds once it is read: people, and the lines that gave nobody."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import clean_address

from .names import NameOrder, tidy_name

MAX_PEOPLE = 5_000
MAX_SIZE = 5 * 1024 * 1024
MAX_LINES = 30_000

_LOGIN = re.compile(r"[a-z0-9][a-z0-9._'+-]*", re.IGNORECASE)


class GuessedText(str):
    """The text of a file that does not say its encoding. The first of `encodings` was used."""

    __slots__ = ("content", "encodings")
    content: bytes
    encodings: list[str]

    def __new__(cls, text: str, content: bytes, encodings: list[str]) -> Self:
        guessed = super().__new__(cls, text)
        guessed.content, guessed.encodings = content, encodings
        return guessed


@dataclass(frozen=True)
class Person:
    name: str
    email: str
    takes_part: bool = True
    remark: str = ""
    # What the list gave, if a domain was added to it.
    login: str = ""

    @property
    def key(self) -> str:
        """Names the person from one preview to the next, whatever the domain or the spelling."""
        return self.login or self.email


@dataclass(frozen=True)
class Skipped:
    line: int
    text: str
    reason: str
    # Whom the line names, if an admin may invite them all the same.
    person: Person | None = None


@dataclass(frozen=True)
class OtherAddress:
    """One that is probably an adviser's, or a second one of the person whose line it is on."""

    line: int
    person: Person
    beside: Person


@dataclass
class Roster:
    domain: str = ""
    name_order: NameOrder = NameOrder.GUESS
    people: dict[str, Person] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    other_addresses: list[OtherAddress] = field(default_factory=list)
    needs_domain: bool = False
    # Names come in two cells, and no heading says which is the family name.
    needs_name_order: bool = False

    def add(
        self,
        line: int,
        text: str,
        *,
        name: str,
        address: str,
        takes_part: bool = True,
        remark: str = "",
        left_out_because: str = "",
        others: Collection[tuple[str, str]] = (),
    ) -> None:
        """Add the person with this address or login, or else skip the line and say why.

        `others` are the names and addresses on the line that were not taken for the person's.
        """
        login = address.lower() if _LOGIN.fullmatch(address) else ""
        if login and not self.domain:
            self.needs_domain |= not left_out_because
            reason = _("A login, which needs a domain to become an address.")
            self.skip(line, text, left_out_because or reason)
            return
        try:
            email = clean_address(f"{login}@{self.domain}" if login else address)
        except ValidationError as refusal:
            self.skip(line, text, left_out_because or refusal.messages[0])
            return
        person = Person(tidy_name(name), email, takes_part, remark, login)
        if left_out_because:
            self.skip(line, text, left_out_because, person)
        elif email in self.people:
            self.skip(line, text, _("%s is listed more than once.") % email)
        else:
            self._put(self._noting(others, line, person))

    def left_out(self) -> dict[str, Skipped | OtherAddress]:
        """By address, those whom a guess leaves out and no other line brings in."""
        found: dict[str, Skipped | OtherAddress] = {}
        entries: list[Skipped | OtherAddress] = [*self.skipped, *self.other_addresses]
        for entry in entries:
            if entry.person and entry.person.email not in self.people:
                found.setdefault(entry.person.email, entry)
        return found

    def as_chosen(self, *, ticked: Collection[str], unticked: Collection[str]) -> "Roster":
        """The people whom an admin wants, given by their keys."""
        chosen = Roster()
        for person in self.people.values():
            if person.key not in unticked:
                chosen._put(person)
        replaced = set()
        for entry in self.left_out().values():
            if (wanted := entry.person) is None or wanted.key not in ticked:
                continue
            if isinstance(entry, OtherAddress) and not wanted.name:
                owner = entry.beside
                if owner.key in unticked and owner not in replaced:
                    wanted = replace(owner, email=wanted.email, login="")
                    replaced.add(owner)
            chosen._put(wanted)
        return chosen

    def _noting(self, others: Collection[tuple[str, str]], line: int, person: Person) -> Person:
        found = []
        for name, address in others:
            with suppress(ValidationError):
                if (email := clean_address(address)) != person.email:
                    found.append(Person(tidy_name(name), email))
        if found:
            guess = _("This address is a guess: the line has several.")
            person = replace(person, remark=f"{person.remark} {guess}".strip())
        self.other_addresses += [OtherAddress(line, other, person) for other in found]
        return person

    def _put(self, person: Person) -> None:
        if len(self.people) == MAX_PEOPLE:
            raise ValidationError(
                _("A roster can list %d people at most. Split it into parts.") % MAX_PEOPLE
            )
        self.people[person.email] = person

    def skip(self, line: int, text: str, reason: str, person: Person | None = None) -> None:
        if len(self.skipped) == MAX_LINES:
            raise too_large()
        self.skipped.append(Skipped(line, " ".join(text[:200].split()), reason, person))


def too_large() -> ValidationError:
    return ValidationError(
        _("A roster can be 5 MB and 30,000 lines at most. Keep only its names and addresses.")
    )
