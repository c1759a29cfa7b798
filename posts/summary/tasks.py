from celery import shared_task

from . import readiness


@shared_task
def draft_due() -> None:
    readiness.hand_over_drafts()
