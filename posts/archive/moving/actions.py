"""What a group's admins do to take it away, or to end it."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.celery import wake
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import authorise

from .erasing import erase_rows, hidden
from .models import Disposal, Export

SWEEP = "posts.archive.moving.tasks.move_due"


def request_export(*, actor: Member, seen: int | None = None) -> None:
    """A worker writes the zip. Asking again while it does changes nothing.

    `seen` is the id of the export that the page showed, or 0. Any other is newer, and is kept.
    """
    authorise(actor, admin=True, even_archived=True)
    finished = Export.objects.filter(group=actor.group, is_finished=True)
    erase_rows(finished if seen is None else finished.filter(pk=seen))
    with transaction.atomic():
        Export.objects.get_or_create(group=actor.group)
        wake(SWEEP)


@transaction.atomic
def delete_group(*, actor: Member, slug: str) -> None:
    """It is gone for everyone at once, and a worker then erases it. `slug` is as typed."""
    authorise(actor, admin=True, even_archived=True)
    if slug.strip().lower() != actor.group.slug.lower():
        raise ValidationError({"slug": _("Type “%s” to delete the group.") % actor.group.slug})
    group = Group.objects.filter(pk=actor.group_id, slug=actor.group.slug)
    if not group.exclude(archived_at=None).update(**hidden(), chat_webhook=""):
        if not group.exists():
            return  # Another click got here first.
        raise ValidationError(_("Archive the group first, under “End of term”."))
    now = timezone.now()
    actor.group.members.update(user=None, email="", removed_at=now)
    Disposal.objects.get_or_create(group=actor.group, defaults={"due_at": now})
    wake(SWEEP)
