from django.urls import reverse

from readinggroup.accounts.models import User, new_key
from readinggroup.addresses import absolute


def calendar_url(user: User) -> str:
    """The secret address of one feed for all of a person's groups."""
    return absolute(reverse("readings:feed", args=[user.calendar_key]))


def revoke_calendar(*, user: User) -> None:
    user.calendar_key = new_key()
    user.save(update_fields=["calendar_key"])
