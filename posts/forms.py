from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.content import Audience
from readings.papers.forms import PaperField
from readings.papers.models import Paper

from .models import LINE_LENGTH


class TextForm(forms.Form):
    """The actions hold the limits, so that the API has the same."""

    text = forms.CharField(required=False, strip=False)
    base = forms.CharField(required=False)


class PostForm(TextForm):
    title = forms.CharField(required=False, max_length=LINE_LENGTH)
    takeaway = forms.CharField(required=False, max_length=LINE_LENGTH)
    tags = forms.CharField(required=False)
    about = forms.CharField(required=False)
    paper = PaperField(label=_("Related paper"), required=False)
    audience = forms.CharField(required=False)

    def __init__(self, *args: Any, papers: list[Paper], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.auto_id = "post-%s"
        self.papers = papers

    def clean_tags(self) -> list[str]:
        tags: list[str] = self.cleaned_data["tags"].replace(";", ",").split(",")
        return tags

    @property
    def chosen_paper(self) -> Paper | None:
        about = self.cleaned_data["about"]
        chosen = [paper for paper in self.papers if about in {str(paper.pk), ""}]
        return chosen[0] if chosen else None

    @property
    def details(self) -> dict[str, Any]:
        """What publishing and changing a post take alike."""
        details = {name: self.cleaned_data[name] for name in ("text", "title", "takeaway", "tags")}
        # A form that offered no choice promised the group alone, whatever has changed since.
        return details | {"group_only": self.cleaned_data["audience"] != Audience.PUBLIC}
