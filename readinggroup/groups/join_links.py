"""Making and revoking a group's join link. `seen` is the key of the link that the page showed."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.models import new_key

from .models import Group, JoinLink, Member
from .viewer import authorise

MOST_DAYS = 365
# Asking for the same link again this soon is a second click.
REPEAT_WINDOW = timedelta(minutes=1)


def live_link(group: Group) -> JoinLink | None:
    return JoinLink.objects.live().filter(group=group).first()


@transaction.atomic
def open_join_link(
    *, actor: Member, days: int, needs_approval: bool, seen: str | None = None
) -> JoinLink:
    """Any earlier link stops working."""
    authorise(actor, admin=True)
    if not 1 <= days <= MOST_DAYS:
        raise ValidationError({"days": _("Give between 1 and %d days.") % MOST_DAYS})
    expires_at = timezone.now() + timedelta(days=days)
    actor.group.lock()
    if (link := live_link(actor.group)) and link.key != seen:
        is_as_wanted = link.needs_approval == needs_approval
        if is_as_wanted and abs(link.expires_at - expires_at) < REPEAT_WINDOW:
            return link
        _require_seen(link, seen)
    fields = {"key": new_key(), "needs_approval": needs_approval, "expires_at": expires_at}
    return JoinLink.objects.update_or_create(group=actor.group, defaults=fields)[0]


@transaction.atomic
def revoke_join_link(*, actor: Member, seen: str | None = None) -> None:
    authorise(actor, admin=True, even_archived=True)
    actor.group.lock()
    if link := live_link(actor.group):
        _require_seen(link, seen)
    JoinLink.objects.filter(group=actor.group).delete()


def _require_seen(link: JoinLink, seen: str | None) -> None:
    if seen not in (None, link.key):
        raise ValidationError(
            _("This link was made since you opened the page. It may be in use, so it was kept.")
        )
