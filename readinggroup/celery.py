"""The Celery app."""

import logging
import os
import sys
import threading

from celery import Celery
from django.db import transaction
from kombu.exceptions import KombuError

WAKE_DELAY_SECONDS = 0.1

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readinggroup.settings")

_import_path = sys.path.copy()
app = Celery("readinggroup")
# Celery puts the working folder first, where any stray file could stand in for a library.
sys.path[:] = _import_path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()

logger = logging.getLogger(__name__)

_about_to_wake: set[str] = set()


def wake(task_name: str) -> None:
    """Run a sweep once this transaction commits. If the broker is down, beat runs it later."""
    transaction.on_commit(lambda: _send_soon(task_name))


def _send_soon(task_name: str) -> None:
    """No request waits for the broker, and a burst of writes makes one message."""
    if task_name not in _about_to_wake:
        _about_to_wake.add(task_name)
        threading.Timer(WAKE_DELAY_SECONDS, _send, [task_name]).start()


def _send(task_name: str) -> None:
    _about_to_wake.discard(task_name)
    with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
        try:
            app.send_task(task_name, connection=connection, retry=False, ignore_result=True)
        except (KombuError, OSError) as error:
            logger.debug("Could not wake %s: %s", task_name, error)
