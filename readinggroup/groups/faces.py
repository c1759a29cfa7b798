"""The initials that stand in for a member's picture."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def face(name: object) -> SafeString:
    words = [word for word in str(name).split() if word[0].isalnum()]
    initials = "".join(word[0] for word in words[:1] + words[1:][-1:]).upper()
    return format_html('<span class="face" aria-hidden="true">{}</span>', initials)
