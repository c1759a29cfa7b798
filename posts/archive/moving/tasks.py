from celery import shared_task


@shared_task
def move_due() -> None:
    """Write the exports that admins asked for, and erase what has been given up."""
