"""Changing who is in a group, and in what role.

An action on several members returns how many are as wanted, so a repeat gets the same answer.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import clean_address
from readinggroup.accounts.models import new_key

from ..earlier_addresses import change_address
from ..invitations import invite
from ..models import Group, Member, MemberQuerySet, RosterChange
from ..signals import members_started
from ..viewer import authorise

Kind = RosterChange.Kind
_TAKES_PART = Q(takes_part_from__isnull=False, takes_part_until=None)
# Resending this soon after an invitation is a second click.
_JUST_SENT = timedelta(minutes=1)


@transaction.atomic
def set_admin(*, actor: Member, members: Sequence[Member], is_admin: bool) -> int:
    authorise(actor, *members, admin=True, even_archived=True)
    current = _held(actor, members).current()
    kind = Kind.MADE_ADMIN if is_admin else Kind.NO_LONGER_ADMIN
    changed = _change(actor, current.exclude(is_admin=is_admin), kind, is_admin=is_admin)
    if changed and not is_admin:
        _require_an_admin(actor.group)
    return current.count()


@transaction.atomic
def set_taking_part(*, actor: Member, members: Sequence[Member], takes_part: bool) -> int:
    authorise(actor, *members, admin=True)
    current, now = _held(actor, members).current(), timezone.now()
    if takes_part:
        before = list(starting := current.exclude(_TAKES_PART))
        _change(actor, starting, Kind.TAKES_PART, takes_part_from=now, takes_part_until=None)
        members_started.send(Member, group=actor.group, before=before)
    else:
        _change(actor, current.filter(_TAKES_PART), Kind.LISTENS, takes_part_until=now)
    return current.count()


def remove_members(*, actor: Member, members: Sequence[Member]) -> int:
    authorise(actor, *members, admin=True, even_archived=True)
    _remove(actor, members, Kind.REMOVED)
    return len(members)


def leave_group(*, actor: Member) -> None:
    authorise(actor, even_archived=True)
    _remove(actor, [actor], Kind.LEFT)


@transaction.atomic
def restore_members(*, actor: Member, members: Sequence[Member]) -> int:
    """They come back as plain members, and take part again if removal had stopped that."""
    authorise(actor, *members, admin=True)
    held = _held(actor, members)
    places = held.exclude(removed_at=None).exclude(email="")
    restored = list(places)
    stopped = places.filter(takes_part_until=F("removed_at"))
    stopped.update(takes_part_from=timezone.now(), takes_part_until=None)
    _change(actor, places, Kind.RESTORED, removed_at=None)
    members_started.send(Member, group=actor.group, before=restored)
    invite(restored, inviter=actor)
    return held.current().count()


@transaction.atomic
def resend_invitations(*, actor: Member, members: Sequence[Member]) -> int:
    """Passes over those who have joined with a proved address."""
    authorise(actor, *members, admin=True)
    waiting = list(_held(actor, members).current().exclude(email="").filter(user__email=None))
    lately = timezone.now() - _JUST_SENT
    due = [member for member in waiting if not member.invited_at or member.invited_at <= lately]
    invite(due, inviter=actor)
    return len(waiting)


@transaction.atomic
def correct_place(*, actor: Member, member: Member, name: str, email: str) -> None:
    """Mend the name or address of someone who has not joined. A new address is invited."""
    authorise(actor, member, admin=True)
    email = clean_address(email)
    place = _held(actor, [member]).current().filter(user=None).first()
    if place is None:
        raise ValidationError(_("%s has joined, and keeps their own name and address.") % member)
    if actor.group.members.exclude(pk=place.pk).filter(email=email).exists():
        raise ValidationError({"email": _("That address is on the roster already.")})
    is_new_address = email != place.email
    place.name = name
    change_address(place, email)
    place.save()
    if is_new_address:
        invite([place], inviter=actor)


@transaction.atomic
def _remove(actor: Member, members: Sequence[Member], kind: Kind) -> None:
    places, now = _held(actor, members).current(), timezone.now()
    leaving = list(places)
    had_admin = any(place.is_admin for place in leaving)
    # Links and feeds that were handed out stay dead, even if the member is brought back.
    for place in leaving:
        place.feed_key = new_key()
    Member.objects.bulk_update(leaving, ["feed_key"], batch_size=200)
    places.filter(_TAKES_PART).update(takes_part_until=now)
    _change(actor, places, kind, removed_at=now, is_admin=False, invitation_key=new_key())
    if had_admin:
        _require_an_admin(actor.group)


def _held(actor: Member, members: Sequence[Member]) -> MemberQuerySet:
    """The members as they are now, with the group locked: two admins can't both step down."""
    actor.group.lock()
    return Member.objects.filter(group=actor.group, pk__in=[member.pk for member in members])


def _change(actor: Member, places: MemberQuerySet, kind: Kind, **fields: Any) -> int:
    RosterChange.objects.bulk_create(
        RosterChange(group=actor.group, member_id=pk, by=actor, kind=kind)
        for pk in places.values_list("pk", flat=True)
    )
    return places.update(**fields)


def _require_an_admin(group: Group) -> None:
    if not group.members.current().filter(is_admin=True).exclude(user=None).exists():
        raise ValidationError(
            _("The group needs an admin who has joined. Make someone else an admin first.")
        )
