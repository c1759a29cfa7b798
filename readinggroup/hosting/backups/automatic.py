"""The backups that a site makes by itself. Each kind has places of its own."""

import hashlib
import shutil
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from readinggroup.accounts.models import User
from readinggroup.groups.models import Group

from .writing import back_up, stored_files

KEPT = {"daily": 7, "before-migration": 3, "before-restore": 3}
SPARE_BYTES = 100 * 1024 * 1024


def back_up_daily() -> None:
    today = timezone.now().date().isoformat()
    if connection.vendor == "sqlite" and not _path("daily", today).exists() and site_is_in_use():
        _keep("daily", today)


def back_up_before_migrating() -> None:
    """Named for the schema, so a migration that fails again and again rewrites just one file."""
    if connection.vendor == "sqlite" and site_is_in_use():
        applied = sorted(MigrationRecorder(connection).applied_migrations())
        _keep("before-migration", hashlib.sha256(repr(applied).encode()).hexdigest()[:8])


def back_up_before_restoring() -> Path:
    return _keep("before-restore", f"{timezone.now():%Y-%m-%d-%H%M%S}")


def last_daily() -> datetime | None:
    newest = next(iter(_newest_first("daily")), None)
    return datetime.fromtimestamp(newest.stat().st_mtime, UTC) if newest else None


def site_is_in_use() -> bool:
    """An empty site, perhaps one whose database was lost, must not push out good backups."""
    tables = connection.introspection.table_names()
    return any(
        model._meta.db_table in tables and model._default_manager.exists()
        for model in (User, Group)
    )


def _keep(kind: str, label: str) -> Path:
    folder = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, exist_ok=True)
    if shutil.disk_usage(folder).free < _room_needed():
        raise CommandError(f"There is no room in {folder} for the {kind} backup. Free some.")
    for leftover in folder.glob(f".{kind}-*.part"):
        if not leftover.name.startswith(f".{kind}-{label}."):
            leftover.unlink(missing_ok=True)
    back_up(_path(kind, label))
    for old in _newest_first(kind)[KEPT[kind] :]:
        old.unlink(missing_ok=True)
    return _path(kind, label)


def _room_needed() -> int:
    """A backup must never be what fills the disk. The database is there twice while it is made."""
    is_sqlite = connection.vendor == "sqlite"
    database = Path(connection.settings_dict["NAME"]).stat().st_size if is_sqlite else 0
    return SPARE_BYTES + 2 * database + sum(map(default_storage.size, stored_files()))


def _path(kind: str, label: str) -> Path:
    return Path(settings.BACKUP_DIR, f"{kind}-{label}.zip")


def _newest_first(kind: str) -> list[Path]:
    files = Path(settings.BACKUP_DIR).glob(f"{kind}-*.zip")
    return sorted(files, key=lambda file: file.stat().st_mtime, reverse=True)
