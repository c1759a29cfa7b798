"""Writes a backup."""

import json
import os
import posixpath
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import timezone

from readinggroup import __version__
from readinggroup.hosting.locks import file_lock

from .databases import save_snapshot

FORMAT = 1
MANIFEST = "readinggroup-backup.json"
DATABASE = "database.sqlite3"
SECRET = "secret"
FILES = "files/"


def back_up(target: Path) -> None:
    """The target appears whole or not at all, and takes the place only of an older backup."""
    if target.is_dir() or not target.parent.is_dir():
        raise CommandError(f"{target} is not a file name in a folder that exists.")
    if target.exists() and target.stat().st_size and not is_backup(target):
        raise CommandError(f"{target} exists and is not a backup. Choose another name.")
    draft = target.with_name(f".{target.name}.part")
    with scratch_folder("backup") as scratch:
        try:
            draft.unlink(missing_ok=True)
            draft.touch(mode=0o600, exist_ok=False)
            with draft.open("wb") as file:
                with zipfile.ZipFile(file, "w") as archive:
                    _fill(archive, scratch)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _fill(archive: zipfile.ZipFile, scratch: Path) -> None:
    manifest = {"format": FORMAT, "version": __version__, "made_at": timezone.now().isoformat()}
    archive.writestr(MANIFEST, json.dumps(manifest))
    archive.writestr(SECRET, settings.SECRET_KEY)
    # The database goes first: a file is stored before its row, so each row will find its file.
    save_snapshot(scratch / DATABASE)
    archive.write(scratch / DATABASE, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
    for name in stored_files():
        with (
            suppress(FileNotFoundError),  # It was deleted since the listing.
            default_storage.open(name) as stored,
            archive.open(FILES + name, "w", force_zip64=True) as entry,
        ):
            shutil.copyfileobj(stored, entry)


def is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return {MANIFEST, DATABASE, SECRET} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in files:
        yield posixpath.join(folder, name)
    for name in folders:
        yield from stored_files(posixpath.join(folder, name))


@contextmanager
def scratch_folder(job: str) -> Iterator[Path]:
    """Each job has one, so what a crash leaves there is cleared by the next run."""
    folder = settings.DATA_DIR / f"{job}-in-progress"
    with file_lock(job):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)
