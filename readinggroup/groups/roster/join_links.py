"""Making and revoking the join link from a page that may be out of date."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from .. import joining
from ..models import Group, JoinLink, Member
from ..viewer import authorise

# A link that would expire this close to the wanted time is the wanted link.
_AS_GOOD = timedelta(hours=1)


def live_link(group: Group) -> JoinLink | None:
    return JoinLink.objects.live().filter(group=group).first()


@transaction.atomic
def make_link(*, actor: Member, days: int, needs_approval: bool, seen: str | None) -> None:
    """`seen` is the key of the link that the page showed, or "" if it showed none."""
    authorise(actor, admin=True)
    actor.group.lock()
    if link := live_link(actor.group):
        gap = timezone.now() + timedelta(days=days) - link.expires_at
        if link.needs_approval == needs_approval and abs(gap) < _AS_GOOD:
            return
        _require_seen(link, seen)
    joining.open_join_link(actor=actor, days=days, needs_approval=needs_approval)


@transaction.atomic
def revoke_link(*, actor: Member, seen: str | None) -> None:
    actor.group.lock()
    if link := live_link(actor.group):
        _require_seen(link, seen)
    joining.revoke_join_link(actor=actor)


def _require_seen(link: JoinLink, seen: str | None) -> None:
    if seen not in (None, link.key):
        raise ValidationError(
            _("This link was made since you opened the page. It may be in use, so it was kept.")
        )
