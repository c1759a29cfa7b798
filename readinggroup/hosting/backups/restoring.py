"""Brings a backup back. All that can be refused is refused before anything changes."""

import fcntl
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from readinggroup.hosting.locks import file_lock, schema_lock
from readinggroup.hosting.models import Pulse
from readinggroup.hosting.schema import update_schema
from readinggroup.outbox.actions import drop_waiting
from readinggroup.settings.environment import variable

from . import automatic, databases
from .writing import (
    DATABASE,
    FILES,
    FORMAT,
    MANIFEST,
    SECRET,
    is_backup,
    scratch_folder,
    stored_files,
)

SWEEPS_THAT_QUEUE_MAIL = [
    "readings.tasks.announce_due",
    "posts.summary.tasks.draft_due",
    "posts.progress.tasks.remind_due",
]


def restore(file: Path, *, replace: bool) -> Iterator[str]:
    """Yields what the host should be told."""
    if not is_backup(file):
        raise CommandError(f"{file} is not a whole backup made by “readinggroup backup”.")
    with ExitStack() as stack:
        try:
            stack.enter_context(file_lock("serving", fcntl.LOCK_EX | fcntl.LOCK_NB))
        except BlockingIOError:
            raise CommandError("The site is running. Stop it, then restore.") from None
        stack.enter_context(schema_lock())
        in_use = _something_is_here()
        if in_use and not replace:
            raise CommandError(
                "There is a site here already. To overwrite it, add --replace; "
                "to keep it, restore into another data folder or database."
            )
        archive = stack.enter_context(zipfile.ZipFile(file))
        snapshot = _unpack_database(archive, stack.enter_context(scratch_folder("restore")))
        if in_use:
            yield f"What was here is kept as {_set_aside()}."

        names = _store_files(archive)
        databases.load_snapshot(snapshot)
        _drop_old_mail()
        Pulse.objects.all().delete()
        # Files found beside an empty database were not set aside, and may be the only copies.
        for name in set(stored_files()) - names if in_use else ():
            default_storage.delete(name)

        secret = archive.read(SECRET).decode()
        draft = snapshot.with_name(SECRET)
        draft.write_text(secret)
        draft.replace(settings.SECRET_FILE)
        if variable("READINGGROUP_SECRET_KEY", secret) != secret:
            yield (
                f"Set READINGGROUP_SECRET_KEY to the text in {settings.SECRET_FILE}, "
                "or logins and the links in old mail will stop working."
            )
        yield f"Restored {file}. Mail that was due before now will not be sent."


def _something_is_here() -> bool:
    try:
        return automatic.site_is_in_use()
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        return True  # A damaged file.


def _unpack_database(archive: zipfile.ZipFile, folder: Path) -> Path:
    try:
        if name := archive.testzip():
            raise zipfile.BadZipFile(name)
        if any(".." in Path(name).parts or "//" in name for name in archive.namelist()):
            raise zipfile.BadZipFile("a file name leads outside it")
        if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
            raise CommandError("This backup is from a newer readinggroup. Upgrade, then try again.")
        snapshot = Path(archive.extract(DATABASE, folder))
        with databases.opened(snapshot):
            update_schema(databases.SNAPSHOT)
    except (zipfile.BadZipFile, zlib.error, DatabaseError, KeyError, ValueError) as error:
        raise CommandError(f"{archive.filename} is damaged ({error}). Try another.") from error
    return snapshot


def _set_aside() -> Path:
    try:
        return automatic.back_up_before_restoring()
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
    # SQLite cannot read it, but someone may yet salvage it.
    connection.close()
    folder = Path(settings.BACKUP_DIR, f"damaged-{timezone.now():%Y-%m-%d-%H%M%S}")
    folder.mkdir(mode=0o700, parents=True)
    database = Path(connection.settings_dict["NAME"])
    for part in [*database.parent.glob(f"{database.name}*"), Path(settings.MEDIA_ROOT)]:
        if part.exists():
            part.rename(folder / part.name)
    return folder


def _store_files(archive: zipfile.ZipFile) -> set[str]:
    names = {
        entry.filename.removeprefix(FILES)
        for entry in archive.infolist()
        if entry.filename.startswith(FILES) and not entry.is_dir()
    }
    for name in names:
        default_storage.delete(name)
        with archive.open(FILES + name) as content:
            default_storage.save(name, File(content))
    return names


def _drop_old_mail() -> None:
    """The old site went on after the backup, so whatever has fallen due since may have gone."""
    for sweep in SWEEPS_THAT_QUEUE_MAIL:
        import_string(sweep)()
    drop_waiting()
