from celery import shared_task

from . import health
from .backups import automatic


@shared_task
def record_sweep() -> None:
    health.record_sweep()


@shared_task
def tidy() -> None:
    automatic.back_up_daily()
