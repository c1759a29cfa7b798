from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.models import URL_LENGTH
from readings.actions.claims import REMARK_LENGTH
from readings.papers.actions import with_link
from readings.papers.forms import PaperField


class ClaimForm(forms.Form):
    paper = PaperField(label=_("Related paper"))
    url = forms.CharField(label=_("Link"), max_length=URL_LENGTH, required=False)
    remark = forms.CharField(
        label=_("Remark"),
        max_length=REMARK_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
    )

    def clean_url(self) -> Any:
        url = self.cleaned_data["url"]
        if url and "paper" in self.cleaned_data:
            self.cleaned_data["paper"] = with_link(self.cleaned_data["paper"], url)
        return url
