from typing import cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.models import Member, Step
from readings.dates import has_passed
from readings.forms.fields import DayField, GroupTimeField, zone_hint
from readings.models import Reading


class AwayForm(forms.Form):
    first_day = DayField(label=_("First day away"))
    last_day = DayField(label=_("Last day away"))


class ExtensionForm(forms.Form):
    member = forms.ModelChoiceField(
        Member.objects.none(), label=_("For"), empty_label=_("Everyone"), required=False
    )
    step = forms.TypedChoiceField(label=_("Step"), coerce=Step)
    due = GroupTimeField(label=_("New deadline"))

    def __init__(self, data: QueryDict | None, *, reading: Reading) -> None:
        super().__init__(data, initial={"step": Step.COMMENTARY})
        members = cast(forms.ModelChoiceField[Member], self.fields["member"])
        members.queryset = reading.group.members.current().order_by("name")
        steps = cast(forms.ChoiceField, self.fields["step"])
        steps.choices = [(step.value, step.label) for step in reading.steps]
        due = cast(GroupTimeField, self.fields["due"])
        due.zone, due.help_text = reading.group.zone, zone_hint(reading.group.zone)

    def clean(self) -> None:
        due = self.cleaned_data.get("due")
        if due and has_passed(due) and not self.cleaned_data.get("member"):
            self.add_error("due", _("That time has passed. Choose one that is to come."))
