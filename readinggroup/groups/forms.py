from copy import copy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from readinggroup.accounts.forms import address_field, name_field, new_password_field
from readinggroup.forms import TouchedFieldsMixin
from readinggroup.zones import ZoneSelect, zone_choices

from .actions import Kind
from .join_links import MOST_DAYS
from .models import Group, Privacy, Step


class GroupForm(forms.ModelForm[Group]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=zone_choices, initial="UTC", widget=ZoneSelect
    )

    class Meta:
        model = Group
        fields = ["name", "time_zone", "weekday", "hour", "place"]
        labels = {"name": _("Name of the group"), "weekday": _("Meets on"), "hour": _("At")}
        widgets: dict[str, forms.Widget] = {
            "hour": forms.TimeInput({"type": "time"}, format="%H:%M")
        }


class NewGroupForm(GroupForm):
    kind = forms.ChoiceField(
        label=_("What kind of group?"),
        choices=Kind.choices,
        initial=Kind.SEMINAR,
        widget=forms.RadioSelect,
    )
    takes_part = forms.BooleanField(
        label=_("I take part myself"),
        help_text=_("Untick this if you teach or only organise: you will then owe nothing."),
        required=False,
        initial=True,
    )


class NextTermForm(NewGroupForm):
    """The steps come from the group that it takes after."""

    kind = None  # type: ignore[assignment]


class SetUpForm(NewGroupForm):
    own_name = name_field()
    email = address_field()
    password = new_password_field()


class SettingsForm(TouchedFieldsMixin, forms.ModelForm[Group]):
    page: str

    def __init__(self, data: Any, *, group: Group) -> None:
        # A copy, so that the page around a refused form does not show what was refused.
        super().__init__(data, instance=copy(group))


class GeneralForm(SettingsForm, GroupForm):
    page = "groups/settings/general.html"
    call_url = forms.URLField(
        label=_("Video-call link"),
        help_text=_("Only members see it."),
        required=False,
        assume_scheme="https",
    )

    class Meta(GroupForm.Meta):
        fields = [
            *GroupForm.Meta.fields,
            *("description", "minutes", "call_url", "members_take_dates", "macros"),
        ]
        labels = GroupForm.Meta.labels | {
            "members_take_dates": _(
                "Any member may take an open date or announce a reading, and lead it"
            )
        }
        help_texts = {"macros": _("One to a line, such as \\newcommand{\\R}{\\mathbb{R}}")}
        widgets = GroupForm.Meta.widgets | {
            "description": forms.Textarea({"rows": 2, "dir": "auto"}),
            "macros": forms.Textarea({"rows": 4, "spellcheck": "false"}),
        }


class StepsForm(SettingsForm):
    page = "groups/settings/steps.html"

    class Meta:
        model = Group
        fields = [
            *(f"{step}_mode" for step in Step),
            *("claim_days_before", "commentary_days_before", "reflection_days_after"),
            *("reminder_hours", "post_first"),
        ]
        labels = {
            "claim_days_before": _("Days before the meeting to claim"),
            "commentary_days_before": _("Days before the meeting to write"),
            "reflection_days_after": _("Days after the meeting to reflect"),
            "reminder_hours": _("Hours between a reminder and its deadline"),
            "post_first": _("Members post their own commentary before they see others’"),
        }
        help_texts = {"post_first": _("Once the meeting begins, everyone sees them all.")}

    def __init__(self, data: Any, *, group: Group) -> None:
        super().__init__(data, group=group)
        # A journal club has no use for deadlines. The group may have changed since its page opened.
        self.has_deadlines = "claim_days_before" in data if self.is_bound else bool(group.steps)
        if not self.has_deadlines:
            self.fields = {name: self.fields[name] for name in self.fields if "_mode" in name}


class PrivacyForm(SettingsForm):
    page = "groups/settings/privacy.html"
    privacy = forms.ChoiceField(
        label=_("Who can see this group?"),
        widget=forms.RadioSelect,
        choices=[
            (Privacy.PRIVATE, _("Private: only members see anything.")),
            (Privacy.SCHEDULE, _("Public schedule: anyone sees dates and papers, but no writing.")),
            (Privacy.PUBLIC, _("Public blog: anyone also reads what is written from now on.")),
        ],
    )

    class Meta:
        model = Group
        fields = ["privacy"]


class MailedInvitationForm(forms.Form):
    name = name_field()
    password = new_password_field(required=False)


class CopiedInvitationForm(forms.Form):
    name = name_field()
    password = new_password_field()


class JoinForm(forms.Form):
    name = name_field()


class SignUpToJoinForm(JoinForm):
    email = address_field()
    password = new_password_field()


class JoinLinkForm(forms.Form):
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=MOST_DAYS, initial=14
    )
    needs_approval = forms.BooleanField(
        label=_("An admin approves each person"), required=False, initial=True
    )
