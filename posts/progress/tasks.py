from celery import shared_task

from . import new_posts, reminders


@shared_task
def remind_due() -> None:
    reminders.queue_reminders()
    new_posts.queue_post_mail()


@shared_task
def tidy() -> None:
    reminders.forget_past_rounds()
    new_posts.forget_old_posts()
