from collections.abc import Sequence
from datetime import datetime
from typing import Any, cast
from uuid import uuid4

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member, Step
from readinggroup.times import moment
from readings.actions.details import NOTE_LENGTH, STEP_FIELDS, Details
from readings.models import Reading, may_add_readings
from readings.papers.forms import PaperField
from readings.papers.models import Paper

from .fields import GroupTimeField, zone_hint

OPEN, NOT_NEEDED = "open", "none"
SUBJECT_FIELDS = ["format", "title", "speaker", "abstract", "bio"]
PLAIN_FIELDS = ["meets_at", "place", "call_url", *SUBJECT_FIELDS, *STEP_FIELDS]
# These cannot be emptied: left blank, they stay as they were.
KEPT_IF_BLANK = {"format", *STEP_FIELDS}


def is_for_empty_date(data: QueryDict, reading: Reading) -> bool:
    """Whether the form was opened on a date with no paper, and is not the one that filled it."""
    return data.get("fills_date") == "True" and data.get("form_key") != str(reading.form_key)


class ReadingForm(forms.Form):
    """Only the fields that were touched are saved.

    So deadlines left alone follow the meeting, and an old tab undoes nobody's changes.
    """

    kept = forms.TypedMultipleChoiceField(
        label=_("Focus paper"),
        coerce=int,
        required=False,
        show_hidden_initial=True,
        widget=forms.CheckboxSelectMultiple,
    )
    papers = PaperField(label=_("Focus paper"), required=False, many=True, takes_pdf=True)
    leader = forms.ChoiceField(label=_("Leader"), required=False, show_hidden_initial=True)
    note = forms.CharField(
        label=_("A note, if you like"),
        max_length=NOTE_LENGTH,
        required=False,
        show_hidden_initial=True,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    is_confirmed = forms.BooleanField(label=_("Yes, I mean that time"), required=False)
    # Whether the form was opened to give an empty date its paper.
    fills_date = forms.BooleanField(required=False, widget=forms.HiddenInput)
    form_key = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)

    def __init__(
        self, *args: Any, member: Member, reading: Reading, offered: Sequence[Paper] = ()
    ) -> None:
        super().__init__(*args)
        self.initial = forms.model_to_dict(reading, PLAIN_FIELDS)
        self.member, self.reading = member, reading
        self.current_papers = reading.papers if reading.pk else []
        self.initial["note"] = reading.text
        self.initial["fills_date"] = bool(reading.pk and not reading.has_subject)
        self._add_plain_fields()
        self._offer_papers([*self.current_papers, *offered])
        self._offer_leaders()
        if reading.audience == Audience.PUBLIC:
            self.fields["note"].help_text = gettext("It is on the public schedule too.")

    def _add_plain_fields(self) -> None:
        zone = self.reading.group.zone
        has_steps = self.reading.steps or self.reading.group.steps
        for name in PLAIN_FIELDS:
            if has_steps or name not in STEP_FIELDS:
                self.fields[name] = field = _form_field(name)
                field.required, field.show_hidden_initial = name == "meets_at", True
                if isinstance(field, GroupTimeField):
                    field.zone = zone
        self.fields["meets_at"].help_text = zone_hint(zone)

    def _offer_papers(self, papers: list[Paper]) -> None:
        self.offered = {paper.pk: paper for paper in papers}
        if not self.reading.steps:
            self.fields["kept"].label = self.fields["papers"].label = gettext("Paper")
        if not papers:
            del self.fields["kept"]
            self.fields["papers"].widget.attrs["autofocus"] = not self.is_bound
            return
        self._set_choices("kept", [(pk, str(paper)) for pk, paper in self.offered.items()])
        self.initial["kept"] = list(self.offered)
        self.fields["papers"].label = gettext("Add a paper")

    def _offer_leaders(self) -> None:
        if not self.member.is_admin:
            del self.fields["leader"]
            return
        leader = self.reading.leader if self.reading.pk else self.member
        members = [*self.member.group.members.current().order_by("name"), *filter(None, [leader])]
        self.leaders = {str(member.pk): member for member in members}
        nobody = [(OPEN, gettext("Not chosen yet")), (NOT_NEEDED, gettext("No leader needed"))]
        self._set_choices("leader", [*nobody, *((pk, m.name) for pk, m in self.leaders.items())])
        no_leader = OPEN if self.reading.needs_leader else NOT_NEEDED
        self.initial["leader"] = str(leader.pk) if leader else no_leader

    def _set_choices(self, name: str, choices: list[tuple[Any, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices

    @property
    def step_rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        steps = [step for step in Step if f"{step}_mode" in self.fields]
        return [(self[f"{step}_mode"], self[f"{step}_due"]) for step in steps]

    @property
    def shows_steps(self) -> bool:
        return any(name in self.errors for name in STEP_FIELDS)

    @property
    def shows_subject(self) -> bool:
        return any(self[name].value() for name in SUBJECT_FIELDS if name != "format")

    def clean(self) -> None:
        reading, data = self.reading, cast(QueryDict, self.data)
        if not (reading.pk or may_add_readings(self.member)):
            raise forms.ValidationError(
                gettext("You no longer lead this date, so nothing is saved. Ask an admin.")
            )
        if reading.pk and reading.has_subject and is_for_empty_date(data, reading):
            self._show_what_would_be_replaced()
            self.data = self._with_current_papers(data)
            question = gettext(
                "“%(subject)s” was chosen for this date after you opened the form, so nothing is "
                "saved yet. Check the form, then send it again."
            )
            if self.files:
                question += " " + gettext("Choose the PDF again, too.")
            raise forms.ValidationError(question, params={"subject": reading})

    def _show_what_would_be_replaced(self) -> None:
        for name in {"leader", "note", *PLAIN_FIELDS}.intersection(self.changed_data):
            field, now = self.fields[name], self[name].initial
            if now and field.has_changed(now, self.data.get(self[name].html_initial_name)):
                choices = dict(getattr(field, "choices", ()))
                shown = moment(now) if isinstance(now, datetime) else choices.get(now, now)
                self.add_error(name, gettext("This would replace: %s") % shown)

    def _with_current_papers(self, data: QueryDict) -> QueryDict:
        """As if the form had been opened on the filled date."""
        data = data.copy()
        del data["fills_date"]
        for name in ("kept", "initial-kept"):
            data.setlist(name, [*data.getlist(name), *(str(p.pk) for p in self.current_papers)])
        return data

    def details(self) -> Details:
        typed = self.cleaned_data
        details = {
            name: typed[name]
            for name in self.changed_data
            if name in (*PLAIN_FIELDS, "note") and (typed[name] or name not in KEPT_IF_BLANK)
        }
        papers = [*self._kept_papers(), *(typed["papers"] or [])]
        if papers != self.current_papers:
            details["papers"] = papers
        if not self.reading.pk:
            details["meets_at"] = typed["meets_at"]
        if typed["form_key"] and (typed["fills_date"] or not self.reading.pk):
            details["form_key"] = typed["form_key"]
        if "leader" in self.changed_data and typed["leader"]:
            details["leader"] = self.leaders.get(typed["leader"])
            details["needs_leader"] = typed["leader"] != NOT_NEEDED
        elif not self.reading.is_run_by(self.member):
            details["leader"] = self.member
        return cast(Details, details)

    def _kept_papers(self) -> list[Paper]:
        """All but those that were unticked, so that one added since the page opened stays."""
        shown = forms.MultipleHiddenInput().value_from_datadict(
            self.data, self.files, "initial-kept"
        )
        ticked = self.cleaned_data.get("kept", [])
        return [paper for pk, paper in self.offered.items() if pk in ticked or str(pk) not in shown]


def _form_field(name: str) -> forms.Field:
    options: dict[str, Any] = {}
    if name == "meets_at" or name.endswith("_due"):
        options["form_class"] = GroupTimeField
    elif name == "call_url":
        options["assume_scheme"] = "https"
    elif name in ("abstract", "bio"):
        options["widget"] = forms.Textarea({"rows": 4, "dir": "auto"})
    return cast(forms.Field, Reading._meta.get_field(name).formfield(**options))  # type: ignore[union-attr]


class CancelForm(forms.Form):
    cancel_reason = forms.CharField(label=_("Reason, if you like"), max_length=200, required=False)
