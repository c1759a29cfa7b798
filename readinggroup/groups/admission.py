"""What a proved address brings. Accounts reach these two functions through the settings."""

from collections import defaultdict

from django.db.models import Q
from django.urls import Resolver404, resolve
from django.utils import timezone

from readinggroup.accounts.models import User, new_key

from .models import JoinLink, Member
from .signals import members_started


def is_invited(email: str, destination: str) -> bool:
    """True for an address on a roster, and for anyone on their way to a join link."""
    if Member.objects.current().filter(email=email).exists():
        return True
    try:
        page = resolve(destination)
    except Resolver404:
        return False
    return (
        page.view_name == "groups:join" and JoinLink.objects.live().filter(**page.kwargs).exists()
    )


def take_up_places(user: User, former: User | None) -> None:
    """Give the user the places that rosters list under their address, and all of `former`'s."""
    places = Member.objects.filter(Q(user__in=[user, former or user]) | Q(email=user.address))
    by_group = defaultdict(list)
    for place in places.select_related("user").order_by("pk"):
        by_group[place.group_id].append(place)
    for rivals in by_group.values():
        _keep_one(rivals, user)


def _keep_one(places: list[Member], user: User) -> None:
    """A person has one place in a group: a current one if there is any, and their own first."""
    kept, *others = sorted(places, key=lambda place: (bool(place.removed_at), place.user != user))
    is_settled = kept.user == user and kept.email == user.email
    is_anothers = kept.user is not None and kept.user != user and kept.user.email is not None
    if is_settled or is_anothers or (kept.removed_at and kept.user is None):
        return
    for other in others:
        kept.is_admin |= other.is_admin and not other.removed_at
        other.user, other.email, other.is_admin = None, "", False
        other.removed_at = other.removed_at or timezone.now()
        other.save()
    # A name chosen for an unproved account may not be the choice of the address's owner.
    if not user.name and kept.user is None and kept.has_own_name:
        user.name = kept.name
        user.save(update_fields=["name"])
    fill_place(kept, user)


def fill_place(place: Member, user: User) -> None:
    if user.name and not place.has_own_name:
        place.name = user.name
    if place.user_id != user.pk:
        place.feed_key = new_key()  # Whoever held the place before may have noted it.
    place.user = user
    # Until an address is proved, the place's mailed invitation still lets its owner claim it.
    if user.email:
        place.email, place.invitation_key = user.email, new_key()
    place.save()
    if place.invited_at:  # A group that has moved here was reminded by its old site.
        members_started.send(Member, group=place.group, before=[])
