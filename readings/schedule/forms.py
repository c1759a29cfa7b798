from datetime import date
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import F, Max
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.models import Group, Member
from readinggroup.times import day
from readings import dates
from readings.actions import usual_reading
from readings.forms.fields import DayField, zone_hint
from readings.models import Reading

from .patterns import Repeat, meeting_days
from .swaps import slot_of, swappable_with
from .syllabus_text import Syllabus, read_syllabus
from .term import Term, kept_from_public
from .typed_days import Span, read_spans

LISTED = "listed"
TERM_WEEKS = 14
ROTATE, OPEN, NOT_NEEDED = "rotate", "open", "none"


def _lines(label: Any, help_text: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 3, "dir": "auto"})
    return forms.CharField(
        label=label, help_text=help_text, max_length=10_000, required=False, widget=widget
    )


class TermForm(forms.Form):
    repeat = forms.ChoiceField(
        label=_("The group meets"),
        choices=[*Repeat.choices, (LISTED, _("On the dates that I list"))],
    )
    hour = forms.TimeField(label=_("At"), widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    first_day = DayField(label=_("First meeting"), required=False)
    last_day = DayField(label=_("Last day of term"), required=False)
    listed_days = _lines(_("Dates"), _("One on each line, such as 2027-03-18 or 18 Mar."))
    holidays = _lines(
        _("Holidays"), _("One on each line, with a reason if you like: 15–19 Mar Spring break")
    )
    leading = forms.ChoiceField(
        label=_("Leaders"),
        choices=[
            (ROTATE, _("Take turns")),
            (OPEN, _("Are chosen later")),
            (NOT_NEEDED, _("Are not needed")),
        ],
        widget=forms.RadioSelect,
    )
    leaders = forms.ModelMultipleChoiceField(
        Member.objects.none(),
        label=_("Who takes a turn"),
        help_text=_("In this order: whoever last led longest ago goes first."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, group: Group) -> None:
        super().__init__(*args)
        self.group = group
        members = group.members.current().annotate(led_at=Max("leads__meets_at"))
        members = members.order_by(F("led_at").asc(nulls_first=True), "name")
        first_day = usual_reading(group).day
        self.initial = {
            "hour": group.hour,
            "first_day": first_day,
            "last_day": first_day + (TERM_WEEKS - 1) * dates.WEEK,
            "leading": ROTATE,
            "leaders": [member.pk for member in members if member.takes_part],
        }
        cast("forms.ModelMultipleChoiceField[Member]", self.fields["leaders"]).queryset = members
        self.fields["hour"].help_text = zone_hint(group.zone)

    def clean_holidays(self) -> list[Span]:
        near = self.cleaned_data.get("first_day") or dates.today(self.group)
        return read_spans(self.cleaned_data["holidays"], near)

    def clean_listed_days(self) -> list[date]:
        if self.cleaned_data.get("repeat") != LISTED:
            return []
        spans = read_spans(self.cleaned_data["listed_days"], dates.today(self.group))
        if not spans or any(span.first != span.last for span in spans):
            raise ValidationError(gettext("List each meeting’s date on a line of its own."))
        return [span.first for span in spans]

    def clean(self) -> None:
        typed = self.cleaned_data
        if typed.get("leading") == ROTATE and not typed.get("leaders"):
            self.add_error("leaders", gettext("Tick at least one person, or choose leaders later."))
        if typed.get("repeat") == LISTED or self.errors:
            return
        for name in ("first_day", "last_day"):
            if not typed[name]:
                raise ValidationError({name: gettext("Choose a date.")})
        if typed["last_day"] < typed["first_day"]:
            self.add_error("last_day", gettext("The term cannot end before its first meeting."))

    @property
    def term(self) -> Term:
        typed = self.cleaned_data
        return Term(
            days=typed["listed_days"]
            or meeting_days(Repeat(typed["repeat"]), typed["first_day"], typed["last_day"]),
            hour=typed["hour"],
            holidays=typed["holidays"],
            leaders=list(typed["leaders"]) if typed["leading"] == ROTATE else [],
            needs_leader=typed["leading"] != NOT_NEEDED,
        )


class SyllabusForm(forms.Form):
    text = forms.CharField(
        label=_("One meeting on each line"),
        max_length=100_000,
        strip=False,
        widget=forms.Textarea({"rows": 10, "dir": "auto", "spellcheck": "false"}),
    )

    def __init__(self, *args: Any, group: Group) -> None:
        super().__init__(*args)
        self.group = group

    def clean_text(self) -> Syllabus:
        members = list(self.group.members.current())
        return read_syllabus(self.cleaned_data["text"], members, dates.today(self.group))


class DateChoiceField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, reading: Reading) -> str:
        parts = [day(reading.meets_at), reading.leader or gettext("open")]
        return " · ".join(map(str, [*parts, reading] if reading.has_subject else parts))


class SwapForm(forms.Form):
    wanted = DateChoiceField(
        Reading.objects.none(), label=_("Swap with"), empty_label=None, widget=forms.RadioSelect
    )
    with_papers = forms.BooleanField(
        label=_("Papers go with their leaders"), initial=True, required=False
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, reading: Reading) -> None:
        super().__init__(*args)
        others = swappable_with(reading).select_related("leader").with_papers()
        cast(DateChoiceField, self.fields["wanted"]).queryset = others
        self.initial["seen"] = lambda: " ".join(map(slot_of, [reading, *others]))

    def clean_seen(self) -> set[str]:
        return set(self.cleaned_data["seen"].split())


class ShowForm(forms.Form):
    readings = forms.ModelMultipleChoiceField(
        Reading.objects.none(), error_messages={"required": _("Tick at least one reading.")}
    )

    def __init__(self, *args: Any, group: Group) -> None:
        super().__init__(*args)
        self.hidden_readings = kept_from_public(group).select_related("leader").with_papers()
        field = cast("forms.ModelMultipleChoiceField[Reading]", self.fields["readings"])
        field.queryset = self.hidden_readings
