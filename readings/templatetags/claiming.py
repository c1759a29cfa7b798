from django import template
from django.utils.translation import gettext as _

from readings.models import Reading
from readings.papers.forms import PaperBox

register = template.Library()


@register.simple_tag
def claim_box(reading: Reading) -> str:
    """The paper box alone: this week's page is too busy to build a whole form."""
    attributes = {"id": f"claim-{reading.pk}", "aria-label": _("Related paper"), "required": True}
    return PaperBox().render("paper", "", attributes)
