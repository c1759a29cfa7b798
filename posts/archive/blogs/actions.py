"""What an admin, or the host, does to move a blog in."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from hashlib import blake2s
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.celery import wake
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group, Member, Privacy
from readinggroup.groups.viewer import authorise

from ..models import BlogImport, upload_path
from .report import Report
from .sources.elements import check_size
from .staging import OvertakenError
from .survey import survey

Status = BlogImport.Status

SAME_UPLOAD_WITHIN = timedelta(hours=1)


def preview_blog(*, actor: Member, file: "UploadedFile[bytes]", blog: str = "") -> BlogImport:
    """Read and keep an upload. Nothing comes in until the admin confirms it."""
    authorise(actor, admin=True)
    check_size(file.size or 0)
    with survey(file, group=actor.group, blog=blog) as found:
        summary = asdict(found.report())
    run = BlogImport(group=actor.group, name=(file.name or "")[:255], blog=blog, summary=summary)
    # The stored name ends in a digest, by which the same file is known when it comes twice.
    digest = _digest_of(file)
    run.file = run.file.storage.save(f"{upload_path(run, run.name)}-{digest}", file)
    with transaction.atomic():
        actor.group.lock()
        twin = actor.group.blog_imports.filter(
            status=Status.PREVIEWED,
            file__endswith=digest,
            name=run.name,
            blog=blog,
            summary=summary,
            created_at__gt=timezone.now() - SAME_UPLOAD_WITHIN,
        ).last()
        if twin is None:
            run.save()
            return run
    run.file.delete(save=False)
    return twin


def confirm_import(*, actor: Member, run: BlogImport, public: bool = False) -> None:
    authorise(actor, run, admin=True)
    audience = _audience(actor.group, public)
    runs = BlogImport.objects.filter(pk=run.pk)
    with transaction.atomic():
        waiting = runs.filter(status=Status.PREVIEWED).exclude(file="")
        if waiting.update(status=Status.QUEUED, audience=audience, due_at=timezone.now()):
            wake("posts.archive.tasks.import_due")
        elif started := runs.exclude(status=Status.PREVIEWED).exclude(audience=audience).first():
            raise ValidationError(
                _("This import was started already, with its posts shown to the public.")
                if started.audience == Audience.PUBLIC
                else _("This import was started already, with its posts kept to the group.")
            )


def cancel_import(*, actor: Member, run: BlogImport) -> None:
    authorise(actor, run, admin=True)
    runs = BlogImport.objects.filter(pk=run.pk)
    if runs.filter(status=Status.PREVIEWED).delete()[0]:
        run.file.delete(save=False)
    elif runs.exists():
        raise ValidationError(_("This import was started already, so it cannot be discarded."))


def import_blog(
    *,
    group: Group,
    file: IO[bytes],
    name: str,
    blog: str = "",
    public: bool = False,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """The host's way, which needs no worker."""
    from . import running  # Brings in the HTML converter, which web processes do without.

    if group.archived_at:
        raise ValidationError(_("This group is archived. An admin can reopen it in its settings."))
    audience = _audience(group, public)
    with survey(file, group=group, blog=blog) as found:
        if not dry_run:
            run = BlogImport.objects.create(group=group, name=name[:255], audience=audience)
            running.start(run)
            try:
                running.finish(run, found, progress)
            except OvertakenError:
                raise ValidationError(_("A later import into this group took over.")) from None
        return found.report()


def _digest_of(file: "UploadedFile[bytes]") -> str:
    digest = blake2s(digest_size=16)
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _audience(group: Group, public: bool) -> Audience:
    if public and group.privacy != Privacy.PUBLIC:
        raise ValidationError(_("To import posts as public, first make the group a public blog."))
    return Audience.PUBLIC if public else Audience.GROUP
