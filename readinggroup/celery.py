"""The Celery app."""

import os

from celery import Celery
from django.db import transaction

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readinggroup.settings")

app = Celery("readinggroup")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


def wake(task_name: str) -> None:
    """Run a sweep once this transaction commits. If the broker is down, beat runs it later."""
    transaction.on_commit(lambda: app.send_task(task_name, retry=False), robust=True)
