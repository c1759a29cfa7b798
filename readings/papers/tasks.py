import logging
import threading
import time
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from readinggroup.celery import wake

from .models import Paper

LEASE = timedelta(minutes=4)
SECONDS_A_RUN = 10

logger = logging.getLogger(__name__)

# Services that hang must not take up every thread of a worker, which also sends the mail.
_threads = threading.BoundedSemaphore(2)


@shared_task
def look_up_due() -> None:
    if not _threads.acquire(blocking=False):
        return
    try:
        is_unfinished = _look_up_until(time.monotonic() + SECONDS_A_RUN)
    finally:
        _threads.release()
    if is_unfinished:
        wake(look_up_due.name)


def _look_up_until(deadline: float) -> bool:
    while time.monotonic() < deadline:
        due = Paper.objects.filter(look_up_at__lte=timezone.now())
        if not settings.PAPER_LOOKUP:
            due.update(look_up_at=None)
        # The newest first: someone is looking at that one, while an import can wait.
        paper = due.order_by("-look_up_at").first()
        if paper is None:
            return False
        paper.look_up_at = timezone.now() + LEASE
        if due.filter(pk=paper.pk).update(look_up_at=paper.look_up_at):
            _look_up(paper)
    return True


def _look_up(paper: Paper) -> None:
    from .lookup import complete  # Loads the HTTP client, which an idle sweep does without.

    try:
        complete(paper)
    except Exception:
        logger.exception("Paper %d could not be looked up.", paper.pk)
        Paper.objects.filter(pk=paper.pk).update(look_up_at=None)
