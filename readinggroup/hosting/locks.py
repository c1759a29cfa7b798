"""Locks between processes. The system frees them when their holder dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

# Any number serves, if every machine uses the same one.
POSTGRES_LOCK = 7_265_616


@contextmanager
def file_lock(name: str, operation: int = fcntl.LOCK_EX) -> Iterator[None]:
    with (settings.DATA_DIR / f"{name}.lock").open("a") as file:
        fcntl.flock(file, operation)
        yield


@contextmanager
def schema_lock() -> Iterator[None]:
    """Lets one process at a time, on any machine, create or change the tables."""
    with file_lock("schema"):
        if connection.vendor != "postgresql":
            yield
            return
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [POSTGRES_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [POSTGRES_LOCK])
