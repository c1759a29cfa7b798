"""Uploaded files, as they go into a zip."""

import shutil
from pathlib import PurePosixPath
from zipfile import ZipFile

from django.db.models import Model
from django.db.models.fields.files import FieldFile
from django.utils.text import slugify

from posts.models import Attachment
from readings.papers.models import Paper

from .links import Numbers


def file_path(row: Model, numbers: Numbers) -> str:
    """Where a paper's or an attachment's file is in an export."""
    if isinstance(row, Attachment):
        return attachment_path(row)
    return f"files/paper-{numbers[Paper][row.pk]}.pdf"


def attachment_path(attachment: Attachment) -> str:
    """A name that every system can unpack."""
    name = PurePosixPath(attachment.name)
    return f"files/{attachment.key}-{slugify(name.stem)[:60]}.{slugify(name.suffix)}".rstrip(".")


def add_file(archive: ZipFile, path: str, stored: FieldFile) -> bool:
    """False if the storage no longer has it."""
    try:
        content = stored.storage.open(str(stored.name))
    except FileNotFoundError:
        return False
    with content, archive.open(path, "w") as entry:
        shutil.copyfileobj(content, entry)
    return True
