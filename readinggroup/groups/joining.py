"""A group's join link, and the requests that come through it."""

from copy import copy
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts import limits
from readinggroup.accounts.actions import clean_address
from readinggroup.accounts.models import User, new_key
from readinggroup.accounts.own_account import change_profile
from readinggroup.accounts.passwords import hash_new_password

from . import mails
from .admission import fill_place
from .invitations import invite
from .models import Group, JoinLink, JoinRequest, Member, RosterChange
from .notifications.actions import notify
from .signals import members_started
from .viewer import authorise

MOST_DAYS = 365
MOST_REQUESTS = 500
NOTICE_LIFE = timedelta(days=7)


def open_join_link(*, actor: Member, days: int, needs_approval: bool) -> JoinLink:
    """Any earlier link stops working."""
    authorise(actor, admin=True)
    if not 1 <= days <= MOST_DAYS:
        raise ValidationError({"days": _("Give between 1 and %d days.") % MOST_DAYS})
    expires_at = timezone.now() + timedelta(days=days)
    fields = {"key": new_key(), "needs_approval": needs_approval, "expires_at": expires_at}
    return JoinLink.objects.update_or_create(group=actor.group, defaults=fields)[0]


def revoke_join_link(*, actor: Member) -> None:
    authorise(actor, admin=True, even_archived=True)
    JoinLink.objects.filter(group=actor.group).delete()


def sign_up_by_join_link(
    *, link: JoinLink, name: str, email: str, password: str, network: str
) -> User:
    """For a site that cannot prove addresses. The account's stays unproved."""
    email = clean_address(email)
    password_hash = hash_new_password(password)
    limits.SIGN_UPS.spend(email=email, network=network)
    with transaction.atomic():
        user = User.objects.create(unproved_email=email, password=password_hash)
        ask_to_join(link=link, user=user, name=name)
    return user


@transaction.atomic
def ask_to_join(*, link: JoinLink, user: User, name: str) -> None:
    """Someone who was removed, or who names another's place, always waits for an admin."""
    group = link.group
    change_profile(user=user, name=name, time_zone=user.time_zone)
    place = _place_of(user, group)
    if place and place.user == user and not place.removed_at:
        return
    if place is None and not link.needs_approval:
        _admit(user, group, by=None)
        return
    if group.join_requests.count() >= MOST_REQUESTS:
        raise ValidationError(_("Too many people are waiting. Ask an admin of the group to look."))
    JoinRequest.objects.get_or_create(group=group, user=user)
    notify(
        members=group.members.reachable().filter(is_admin=True),
        # One mail an hour, however many of a class arrive in it.
        key=f"join-request:{group.pk}:{timezone.now():%Y%m%d%H}",
        composer=mails.join_request,
        expires_at=timezone.now() + NOTICE_LIFE,
    )


@transaction.atomic
def answer_requests(*, actor: Member, requests: list[JoinRequest], let_in: bool) -> None:
    authorise(actor, *requests, admin=True)
    if let_in:
        places = [_admit(request.user, actor.group, by=actor) for request in requests]
        invite([place for place in places if place.user and place.user.email], inviter=actor)
    JoinRequest.objects.filter(pk__in=[request.pk for request in requests]).delete()


def _place_of(user: User, group: Group) -> Member | None:
    places = group.members.filter(Q(user=user) | Q(email=user.address))
    return min(places, key=lambda place: place.user_id != user.pk, default=None)


def _admit(user: User, group: Group, *, by: Member | None) -> Member:
    place = _place_of(user, group) or Member(group=group, email=user.address)
    if place.user_id not in (None, user.pk):
        raise ValidationError(
            _("Another account in the group has the address %s. Decline this one.") % user.address
        )
    if place.user_id is None or place.removed_at:
        before = [copy(place)]
        # Naming an admin's address must not make an admin.
        place.is_admin = False
        place.takes_part_from, place.takes_part_until = timezone.now(), None
        place.name, place.removed_at = user.name or place.name, None
        fill_place(place, user)
        members_started.send(Member, group=group, before=before)
        group.roster_changes.create(member=place, by=by, kind=RosterChange.Kind.JOINED)
    return place
