"""The two links to a place. They differ because only the mailed one proves an address."""

from datetime import timedelta
from enum import StrEnum

from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

from readinggroup.accounts.models import User
from readinggroup.addresses import absolute

from .models import Member

LIFE = timedelta(days=14)


class Route(StrEnum):
    """Each value is the name of the page that the link opens."""

    MAILED = "groups:mailed_invitation"
    COPIED = "groups:copied_invitation"


def make_link(place: Member, route: Route, *, copied_by: Member | None = None) -> str:
    token = _signer(place, route).sign(str(copied_by.pk if copied_by else 0))
    return absolute(reverse(route.value, args=[place.pk, token]))


def opens(token: str, place: Member, route: Route) -> bool:
    """A copied link opens an empty place. A mailed one also opens one whose holder is unproved."""
    try:
        copied_by = int(_signer(place, route).unsign(token, max_age=LIFE))
    except BadSignature:
        return False
    # Or an admin who was removed could come back through any link that they had kept.
    if copied_by and not Member.objects.current().filter(pk=copied_by, is_admin=True).exists():
        return False
    is_free = place.user is None or (route == Route.MAILED and place.user.email is None)
    return is_free and bool(place.email) and not place.removed_at


def has_account(member: Member) -> bool:
    """A mailed link lasts two weeks, so it must not sign anyone in to an account that exists."""
    return User.objects.filter(email=member.email).exists()


def _signer(place: Member, route: Route) -> TimestampSigner:
    return TimestampSigner(salt=f"{route} {place.pk} {place.invitation_key} {place.email}", sep=".")
