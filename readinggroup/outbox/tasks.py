from celery import shared_task

from readinggroup.celery import wake

from . import actions, delivery

# A long queue is sent in short turns, so that it keeps no worker from other tasks.
TURN_SECONDS = 10


@shared_task
def deliver_due() -> None:
    if not delivery.deliver(seconds=TURN_SECONDS):
        wake(actions.DELIVERY_TASK)


@shared_task
def tidy() -> None:
    actions.clear_out()
