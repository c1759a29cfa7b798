"""Adding the people of a roster to a group. It never removes anyone or changes a role."""

from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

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

    @property
    def invitations(self) -> int:
        return len(self.new) + len(self.never_invited)


def plan_import(group: Group, roster: Roster) -> Plan:
    places = {place.email: place for place in group.members.filter(email__in=roster.people)}
    plan = Plan()
    for person in roster.people.values():
        if (place := places.get(person.email)) is None:
            plan.new.append(person)
        elif place.removed_at:
            plan.removed.append(place)
        elif place.user_id or place.invited_at:
            plan.already_there.append(place)
        else:
            plan.never_invited.append(place)
    return plan


def import_roster(*, actor: Member, roster: Roster) -> Plan:
    authorise(actor, admin=True)
    return add_people(group=actor.group, roster=roster, inviter=actor)


@transaction.atomic
def add_people(*, group: Group, roster: Roster, inviter: Member | None = None) -> Plan:
    """As `import_roster`, for the host."""
    group.lock()  # A double click waits for the first.
    plan = plan_import(group, roster)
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
