"""Making a group, and changing its settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from readinggroup.accounts.models import User, new_key

from .models import Group, Member, Mode, Step, stand_in_name
from .signals import group_changed
from .viewer import authorise

SLUG_LENGTH = 40
# A new group is private, open, and tied to no chat, whichever group it takes after.
_NOT_HANDED_ON = {
    "id",
    "slug",
    "privacy",
    "chat_service",
    "chat_webhook",
    "address_key",
    "created_at",
    "archived_at",
}


class Kind(models.TextChoices):
    SEMINAR = "seminar", gettext_lazy("A seminar: each member reads a related paper and writes")
    JOURNAL_CLUB = "journal_club", gettext_lazy("A journal club: a paper, a presenter and a date")


def may_create_groups(user: User) -> bool:
    return user.is_site_admin or (settings.ANYONE_CREATES_GROUPS and user.email is not None)


def require_group_creator(user: User) -> None:
    if not may_create_groups(user):
        raise PermissionDenied(_("Only the site’s admin can start a group. Ask them for one."))


def create_group(
    *, user: User, takes_part: bool, like: Member | None = None, **fields: Any
) -> Member:
    """Returns its first admin. It starts from the settings of the group that `like` is admin of."""
    require_group_creator(user)
    if like:
        authorise(like, admin=True, even_archived=True)
        names = {field.name for field in Group._meta.concrete_fields} - _NOT_HANDED_ON
        fields = {name: getattr(like.group, name) for name in names} | fields
    return found_group(admin=user, takes_part=takes_part, **fields)


@transaction.atomic
def found_group(
    *, admin: User, takes_part: bool, kind: str = Kind.SEMINAR, **fields: Any
) -> Member:
    """As `create_group`, for the host, who needs nobody's leave."""
    group = Group(**fields)
    if Group.objects.filter(slug=group.slug).exists():
        raise ValidationError({"slug": _("There is already a group “%s”.") % group.slug})
    group.slug = group.slug or _free_slug(group.name)
    if kind == Kind.JOURNAL_CLUB:
        for step in Step:
            setattr(group, f"{step}_mode", Mode.OFF)
    _validate(group)
    group.save()
    return group.members.create(
        user=admin,
        name=admin.name or stand_in_name(admin.address),
        email=admin.address,
        is_admin=True,
        takes_part_from=timezone.now() if takes_part else None,
    )


def change_group(*, actor: Member, **fields: Any) -> None:
    """Readings that exist keep their own times, places and steps."""
    authorise(actor, admin=True, even_archived=fields.keys() <= {"privacy"})
    with _changing(actor.group) as group:
        for name, value in fields.items():
            setattr(group, name, value)
        _validate(group)
        group.save(update_fields=list(fields))


def set_archived(*, actor: Member, archived: bool) -> None:
    authorise(actor, admin=True, even_archived=True)
    with _changing(actor.group) as group:
        group.archived_at = (group.archived_at or timezone.now()) if archived else None
        group.save(update_fields=["archived_at"])


@contextmanager
def _changing(group: Group) -> Iterator[Group]:
    """Yields a fresh copy to change and save, so that a refusal leaves `group` as it was."""
    with transaction.atomic():
        group.lock()
        before = Group.objects.get(pk=group.pk)
        yield (changed := copy(before))
        group_changed.send(Group, group=changed, before=before)
    group.refresh_from_db()


def revoke_feeds(*, actor: Member, key: str | None = None) -> None:
    """The member's feeds move to new secret addresses, unless they have left `key` already."""
    authorise(actor, even_archived=True)
    Member.objects.filter(pk=actor.pk, feed_key=key or actor.feed_key).update(feed_key=new_key())
    actor.refresh_from_db(fields=["feed_key"])


def _validate(group: Group) -> None:
    group.name = " ".join(group.name.split())
    group.full_clean()
    has_both = {Step.CLAIM, Step.COMMENTARY} <= set(group.steps)
    if has_both and group.claim_days_before < group.commentary_days_before:
        raise ValidationError({"claim_days_before": _("Claims cannot be due after commentaries.")})


def _free_slug(name: str) -> str:
    stem = slugify(name)[:SLUG_LENGTH].strip("-_") or "group"
    taken = set(Group.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 2))
    return next(slug for slug in (stem, *numbered) if slug not in taken)
