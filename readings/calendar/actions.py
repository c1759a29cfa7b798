from django.urls import reverse

from readinggroup.accounts.models import User, new_key
from readinggroup.addresses import absolute


def calendar_url(user: User) -> str:
    """The secret address of one feed for all of a person's groups."""
    return absolute(reverse("readings:feed", args=[user.calendar_key]))


def revoke_calendar(*, user: User, key: str | None = None) -> None:
    """The calendar moves to a new secret address, unless it has left `key` already."""
    owner = User.objects.filter(pk=user.pk, calendar_key=key or user.calendar_key)
    owner.update(calendar_key=new_key())
    user.refresh_from_db(fields=["calendar_key"])
