"""A little of the disk, held back so that the site can start when the rest is full.

SQLite needs room for a working file even to read, and gives that room up whenever its last
connection closes. Whatever filled the disk may then take it, so the reserve is spent in slices.
"""

import os
import shutil

from django.conf import settings
from django.db import connection

RESERVE_BYTES = 4 * 1024 * 1024
SLICE_BYTES = 128 * 1024


def open_database() -> None:
    """Connect, first spending some of the reserve if the disk is full, or else topping it up."""
    if connection.vendor != "sqlite":
        return
    file = settings.DATA_DIR / "reserve"
    held = file.stat().st_size if file.exists() else 0
    free = shutil.disk_usage(settings.DATA_DIR).free
    if held and free < SLICE_BYTES:
        os.truncate(file, max(held - SLICE_BYTES, 0))
    elif held < RESERVE_BYTES and free > 4 * RESERVE_BYTES:
        # Zeros would take no room on a disk that compresses.
        file.write_bytes(os.urandom(RESERVE_BYTES))
    connection.ensure_connection()
