from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from .models import BlogImport

UPLOADS_KEPT_FOR = timedelta(days=1)


@shared_task
def import_due() -> None:
    now = timezone.now()
    idle = BlogImport.objects.filter(due_at=None, created_at__lt=now - UPLOADS_KEPT_FOR)
    for abandoned in idle.exclude(file=""):
        abandoned.delete_file()

    # One at a time, so that imports never take every worker from the mail.
    uploads = BlogImport.objects.exclude(file="")
    if uploads.filter(status=BlogImport.Status.RUNNING, due_at__gt=now).exists():
        return
    if run := BlogImport.objects.filter(due_at__lte=now).order_by("due_at").first():
        from .blogs.running import run_uploaded  # Brings in the HTML converter.

        run_uploaded(run)
