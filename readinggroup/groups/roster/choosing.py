"""The tick boxes of the preview."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from ..models import Member
from .entries import OtherAddress, Person, Roster, Skipped
from .importing import Plan


@dataclass(frozen=True)
class Choice:
    person: Person
    is_ticked: bool
    reason: str = ""


class Choices:
    """The boxes stand as the admin left them, and those that are new as the list suggests."""

    def __init__(
        self,
        roster: Roster,
        plan: Plan,
        *,
        ticked: Collection[str],
        unticked: Collection[str],
        anyway: Collection[str],
    ) -> None:
        self.unticked = unticked
        wanted = {person.email for person in plan.new} | {m.email for m in plan.never_invited}
        self.listed = [
            Choice(person, person.key not in unticked and person.email not in unticked)
            for person in roster.people.values()
            if person.email in wanted
        ]
        self.left_out = [
            Choice(entry.person, entry.person.key in ticked, why_left_out(entry))
            for entry in roster.left_out().values()
            if entry.person
        ] + [
            Choice(person, person.key in anyway, whose_it_was(holder))
            for person, holder in plan.recognised.items()
        ]
        self.earlier = "\n".join(person.key for person in plan.recognised)
        offered = {choice.person for choice in self.left_out}
        self.skipped = [line for line in roster.skipped if line.person not in offered]

    @property
    def offered(self) -> str:
        """A browser sends only the ticked boxes, so the form also says which there were."""
        keys = [choice.person.key for choice in self.listed + self.left_out]
        # A mistyped domain hides people for one preview, which must not tick them again.
        return "\n".join(dict.fromkeys([*keys, *self.unticked]))

    @property
    def count(self) -> int:
        return sum(choice.is_ticked for choice in self.listed + self.left_out)


def why_left_out(entry: Skipped | OtherAddress) -> str:
    if isinstance(entry, Skipped):
        return _("Line %(line)d: %(reason)s") % {"line": entry.line, "reason": entry.reason}
    facts = {"line": entry.line, "address": entry.beside.email}
    return _("Line %(line)d: It stands beside %(address)s, which was taken instead.") % facts


def whose_it_was(holder: Member | None) -> str:
    if holder is None:
        return _("It was the address of an account that has been deleted.")
    if holder.removed_at:
        return _("It is an earlier address of %s, a former member.") % holder
    return _("It is an earlier address of %s, who is on the roster.") % holder
