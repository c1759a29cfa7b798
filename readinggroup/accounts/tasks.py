from celery import shared_task
from django.utils import timezone

from .models import Attempt, Ticket
from .sessions import SessionStore


@shared_task
def tidy() -> None:
    now = timezone.now()
    Attempt.objects.filter(expires_at__lt=now).delete()
    Ticket.objects.filter(expires_at__lt=now).delete()
    SessionStore.clear_expired()
