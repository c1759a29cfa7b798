from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


class PeriodForm(forms.Form):
    first_day = forms.DateField(
        label=_("From"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    last_day = forms.DateField(
        label=_("Until"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        if first and last and last < first:
            self.add_error("last_day", _("Choose a day after the first one."))
        return self.cleaned_data


class BestWeeksForm(forms.Form):
    best_weeks = forms.IntegerField(
        label=_("Count only each person’s best weeks"),
        help_text=_("For “best 8 of 10”, type 8. Leave it empty to count every week."),
        required=False,
        widget=forms.NumberInput({"min": 1}),
    )
