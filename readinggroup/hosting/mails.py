from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute
from readinggroup.outbox.composers import composer
from readinggroup.outbox.messages import Mail


@composer("test_mail")
def trial() -> Mail:
    context = {
        "site_url": settings.SITE_URL,
        "action_url": absolute(reverse("hosting:site")),
        "action_label": _("Back to the checklist"),
    }
    return Mail(_("Test mail from readinggroup"), "hosting/mail/test", context)
