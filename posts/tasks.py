from celery import shared_task

from .actions.files import delete_loose_files
from .actions.rendering import render_again
from .actions.trash import empty_trash
from .mails import queue_waiting_mentions


@shared_task
def mention_due() -> None:
    queue_waiting_mentions()


@shared_task
def tidy() -> None:
    empty_trash()
    delete_loose_files()
    render_again()
