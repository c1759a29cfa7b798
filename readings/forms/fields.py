from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from readings.dates import check_year


class GroupTimeField(forms.DateTimeField):
    """Typed in the group's time zone, whichever one the reader has chosen for themselves."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    zone: ZoneInfo

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, datetime):
            value = timezone.make_naive(value, self.zone).replace(second=0, microsecond=0)
        return value

    def to_python(self, value: Any) -> Any:
        with timezone.override(self.zone):
            return super().to_python(value)


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    default_validators = [check_year]


def zone_hint(zone: ZoneInfo) -> str:
    return _("%(zone)s time") % {"zone": zone.key.rpartition("/")[2].replace("_", " ")}
