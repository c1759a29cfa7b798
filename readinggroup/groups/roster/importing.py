"""Adding the people of a roster to a group. It never removes anyone or changes a role."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from ..earlier_addresses import earlier_holders
from ..invitations import invite
from ..models import Group, Member, stand_in_name
from ..viewer import authorise
from .entries import Person, Roster


@dataclass
class Plan:
    new: list[Person] = field(default_factory=list)
    already_there: list[Member] = field(default_factory=list)
    # As in a group that was moved from another site.
    never_invited: list[Member] = field(default_factory=list)
    # An old list must not let a removed member back in.
    removed: list[Member] = field(default_factory=list)
    # Those listed under an earlier address, each with its member unless the account is deleted.
    recognised: dict[Person, Member | None] = field(default_factory=dict)

    @property
    def invitations(self) -> int:
        return len(self.new) + len(self.never_invited)


def plan_import(group: Group, roster: Roster, *, anyway: Collection[str] = ()) -> Plan:
    """An earlier address may have a new owner. Those in `anyway` are taken to have one."""
    members = {member.email: member for member in group.members.filter(email__in=roster.people)}
    earlier = earlier_holders(group, roster.people.keys() - members.keys() - set(anyway))
    plan = Plan()
    for person in roster.people.values():
        if person.email in earlier:
            plan.recognised[person] = earlier[person.email]
        elif (member := members.get(person.email)) is None:
            plan.new.append(person)
        elif member.removed_at:
            plan.removed.append(member)
        elif member.user_id or member.invited_at:
            plan.already_there.append(member)
        else:
            plan.never_invited.append(member)
    return plan


def import_roster(*, actor: Member, roster: Roster, anyway: Collection[str] = ()) -> Plan:
    authorise(actor, admin=True)
    return add_people(group=actor.group, roster=roster, inviter=actor, anyway=anyway)


@transaction.atomic
def add_people(
    *, group: Group, roster: Roster, inviter: Member | None = None, anyway: Collection[str] = ()
) -> Plan:
    """As `import_roster`, for the host."""
    group.lock()  # A double click waits for the first.
    plan = plan_import(group, roster, anyway=anyway)
    now = timezone.now()
    added = Member.objects.bulk_create(
        Member(
            group=group,
            name=person.name or stand_in_name(person.email),
            email=person.email,
            takes_part_from=now if person.takes_part else None,
        )
        for person in plan.new
    )
    invite(added + plan.never_invited, inviter=inviter)
    return plan
