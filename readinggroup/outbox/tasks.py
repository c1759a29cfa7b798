import threading

from celery import shared_task

from readinggroup.celery import wake

from . import actions, delivery

TURN_SECONDS = 10

# However long the queue, and however often woken, sending leaves threads free for other tasks.
_senders = threading.Semaphore(2)


@shared_task
def deliver_due() -> None:
    if not _senders.acquire(blocking=False):
        return
    try:
        is_done = delivery.deliver(seconds=TURN_SECONDS)
    finally:
        _senders.release()
    if not is_done:
        wake(actions.DELIVERY_TASK)


@shared_task
def tidy() -> None:
    actions.clear_out()
