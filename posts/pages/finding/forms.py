from html import escape
from typing import Any, cast

from django import forms
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from posts.models import Kind
from readinggroup.groups.viewer import Viewer

from .names import people
from .results import KINDS

FIRST_YEAR, LAST_YEAR = 1900, 2200
KIND_CHOICES = [("", _("Anything")), *KINDS.items()]
SEMINAR_KINDS = {Kind.COMMENTARY, Kind.SUMMARY, Kind.REFLECTION}


class PersonSelect(forms.Select):
    """For ids and names. With 500 of them, a template would take longer than the search."""

    def render(
        self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None
    ) -> SafeString:
        options = "".join(
            f'<option value="{pk}"{" selected" * (str(pk) == value)}>{escape(str(label))}</option>'
            for pk, label in self.choices
        )
        attributes = flatatt({"name": name, **self.build_attrs(self.attrs, attrs)})
        return format_html("<select{}>{}</select>", attributes, SafeString(options))


class FilterForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Kind"),
        required=False,
        choices=KIND_CHOICES,
    )
    person = forms.TypedChoiceField(
        label=_("Person"), required=False, coerce=int, empty_value=None, widget=PersonSelect
    )
    year = forms.IntegerField(
        label=_("Year"), required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR
    )

    def __init__(self, viewer: Viewer, data: QueryDict) -> None:
        super().__init__(data)
        names = people(viewer).order_by("name").values_list("pk", "name")
        cast("forms.ChoiceField", self.fields["person"]).choices = [("", _("Anyone")), *names]
        if not viewer.group.steps:
            kinds = cast("forms.ChoiceField", self.fields["kind"])
            kinds.choices = [each for each in KIND_CHOICES if each[0] not in SEMINAR_KINDS]
