"""The time zones that people can choose."""

from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


class ZoneSelect(forms.Select):
    """Django's own renders two templates for each option, and there are six hundred."""

    template_name = "accounts/_zone_select.html"


@cache
def _zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(_zones())]


def validate_zone(name: str) -> None:
    if name not in _zones():
        raise ValidationError(
            _("“%s” is not a time zone. Give one such as Europe/Berlin or America/New_York.") % name
        )
