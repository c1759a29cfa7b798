from celery import shared_task
from django.utils import timezone

from .models import Attempt, StoredReply, Ticket
from .sessions import SessionStore


@shared_task
def tidy() -> None:
    now = timezone.now()
    for model in (Attempt, StoredReply, Ticket):
        model.objects.filter(expires_at__lt=now).delete()
    SessionStore.clear_expired()
