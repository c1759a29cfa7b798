import uuid
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.models import User
from readinggroup.addresses import absolute
from readinggroup.outbox.actions import queue
from readinggroup.outbox.delivery import deliver
from readinggroup.outbox.messages import Mail
from readinggroup.outbox.models import Message

TEST_MAIL_LASTS = timedelta(minutes=5)


def require_site_admin(user: User) -> None:
    if not user.is_site_admin:
        raise PermissionDenied(_("Only the site's admin can open this page."))


def send_test_mail(*, actor: User) -> Message:
    """Sent at once, not left to a worker, so that the mail server's answer can be shown."""
    require_site_admin(actor)
    key = f"test:{uuid.uuid4()}"
    expires_at = timezone.now() + TEST_MAIL_LASTS
    queue(key=key, to=actor.address, composer=compose_test_mail, expires_at=expires_at)
    deliver(key=key)
    return Message.objects.get(key=key)


def compose_test_mail() -> Mail:
    context = {
        "site_url": settings.SITE_URL,
        "action_url": absolute(reverse("hosting:site")),
        "action_label": _("Back to the checklist"),
    }
    return Mail(_("Test mail from readinggroup"), "hosting/mail/test", context)
