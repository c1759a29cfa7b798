"""What a roster holds once it is read: people, and the lines that gave nobody."""

import re
from dataclasses import dataclass, field
from typing import Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import clean_address

from .names import tidy_name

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


@dataclass(frozen=True)
class Skipped:
    line: int
    text: str
    reason: str


@dataclass
class Roster:
    domain: str = ""
    people: dict[str, Person] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    needs_domain: bool = False

    def add(
        self,
        line: int,
        text: str,
        *,
        name: str,
        address: str,
        takes_part: bool = True,
        remark: str = "",
    ) -> None:
        """Add the person with this address or login, or else skip the line and say why."""
        email = address.lower()
        if _LOGIN.fullmatch(email):
            if not self.domain:
                self.needs_domain = True
                self.skip(line, text, _("A login, which needs a domain to become an address."))
                return
            email = f"{email}@{self.domain}"
        try:
            email = clean_address(email)
        except ValidationError as refusal:
            self.skip(line, text, refusal.messages[0])
            return
        if email in self.people:
            self.skip(line, text, _("%s is listed more than once.") % email)
        elif len(self.people) == MAX_PEOPLE:
            raise ValidationError(
                _("A roster can list %d people at most. Split it into parts.") % MAX_PEOPLE
            )
        else:
            self.people[email] = Person(tidy_name(name), email, takes_part, remark)

    def skip(self, line: int, text: str, reason: str) -> None:
        if len(self.skipped) == MAX_LINES:
            raise too_large()
        self.skipped.append(Skipped(line, " ".join(text[:200].split()), reason))


def too_large() -> ValidationError:
    return ValidationError(
        _("A roster can be 5 MB and 30,000 lines at most. Keep only its names and addresses.")
    )
