"""A little of the disk, held back so that the site can start when the rest is full.

SQLite needs room for its working files even to read.
"""

import os
import shutil

from django.conf import settings

RESERVE_BYTES = 2 * 1024 * 1024


def hold_or_spend() -> None:
    file = settings.DATA_DIR / "reserve"
    free = shutil.disk_usage(settings.DATA_DIR).free
    if free < RESERVE_BYTES:
        file.unlink(missing_ok=True)
    elif free > 4 * RESERVE_BYTES and not file.exists():
        # Zeros would take no room on a disk that compresses.
        file.write_bytes(os.urandom(RESERVE_BYTES))
