import re
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise
from readings.models import Reading

from ..models import TRASH_KEEPS, Attachment, Comment, Draft, Post, Revision
from .checks import audience_under

FILE_LINK = re.compile(r"/files/([0-9a-f]{16})\b")
FILE_BYTES = 25 * 1024 * 1024
FILES_A_DAY = 200
NAME_LENGTH = 100
FIGURES = {".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
DOCUMENTS = {
    *(".pdf", ".key", ".odp", ".ppt", ".pptx", ".doc", ".docx", ".odt", ".ods", ".xlsx"),
    *(".bib", ".csv", ".ipynb", ".md", ".tex", ".txt", ".zip"),
}


def upload_file(
    *, actor: Member, file: "File[Any]", reading: Reading | None = None, is_public: bool = False
) -> Attachment:
    """Without a reading, the file is the uploader's alone until a text of theirs links to it."""
    authorise(actor, reading)
    path = PurePosixPath("".join(filter(str.isprintable, file.name or "")))
    stem, suffix = path.stem[:NAME_LENGTH], path.suffix.lower()
    _check_upload(actor, path, file.size or 0)
    content_type = "application/pdf" if suffix == ".pdf" else "application/octet-stream"
    if suffix in FIGURES:
        from ..figures import reencode  # Pillow is large, and few requests need it.

        data, kind = reencode(file, path.name)
        file, suffix, content_type = ContentFile(data), f".{kind}", f"image/{kind}"
    attachment = Attachment(
        group=actor.group,
        uploader=actor,
        reading=reading,
        name=stem + suffix,
        content_type=content_type,
        size=file.size,
    )
    if reading:
        attachment.audience = audience_under(actor.group, reading) if is_public else Audience.GROUP
    attachment.file.save(attachment.name, file)
    return attachment


def _check_upload(actor: Member, path: PurePosixPath, size: int) -> None:
    since = timezone.now() - timedelta(days=1)
    if path.suffix.lower() not in FIGURES | DOCUMENTS:
        problem = _("%(name)s cannot be attached. Save it as a PDF, PNG or JPEG, or zip it.")
    elif size > FILE_BYTES:
        problem = _("%(name)s is over 25 MB. Make it smaller, or link to it instead.")
    elif not size:
        problem = _("%(name)s is empty. Save it again, then attach it.")
    elif actor.attachments.filter(created_at__gt=since).count() >= FILES_A_DAY:
        problem = _("You can attach %(most)d files a day. Attach %(name)s tomorrow.")
    else:
        return
    raise ValidationError(problem % {"name": path.name, "most": FILES_A_DAY})


def link_files(writing: Post | Comment, *, former_html: str) -> None:
    if FILE_LINK.search(writing.html) or FILE_LINK.search(former_html):
        owner = "post" if isinstance(writing, Post) else "comment"
        keys = set(FILE_LINK.findall(writing.html))
        writing.attachments.exclude(key__in=keys).update(**{owner: None})
        linked = Attachment.objects.loose().filter(uploader=writing.author, key__in=keys)
        linked.update(**{owner: writing})


def detach_file(*, actor: Member, attachment: Attachment) -> None:
    """Take a file off a reading, and delete it."""
    authorise(actor, attachment)
    if not attachment.can_be_detached_by(actor):
        raise PermissionDenied(_("Only whoever attached it, the leader or an admin can do that."))
    delete_file(attachment)


def delete_file(attachment: Attachment) -> None:
    attachment.delete()
    transaction.on_commit(lambda: attachment.file.delete(save=False), robust=True)


def delete_loose_files() -> None:
    """Delete old files to which nothing of the uploader's links, not even a draft."""
    unused = Attachment.objects.loose().filter(created_at__lt=timezone.now() - TRASH_KEEPS)
    uploader = OuterRef("uploader")
    for texts in (
        Draft.objects.filter(author=uploader),
        Post.objects.filter(author=uploader),
        Comment.objects.filter(author=uploader),
        Revision.objects.filter(post__author=uploader),
    ):
        unused = unused.exclude(Exists(texts.filter(text__contains=OuterRef("key"))))
    for attachment in unused:
        delete_file(attachment)
