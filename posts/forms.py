from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from readinggroup.addresses import ids_among
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group
from readings.forms.claims import ClaimForm
from readings.models import Claim
from readings.papers.forms import PaperField
from readings.papers.models import Paper

from .actions.checks import current_paper
from .models import LINE_LENGTH

# The value of `about` in a form that had no claimed paper to offer.
NOT_ASKED = "none"


def split_tags(typed: str) -> list[str]:
    return [name for each in typed.replace(";", ",").split(",") if (name := each.strip())]


class TextForm(forms.Form):
    """The actions hold the limits, so that the API has the same."""

    text = forms.CharField(required=False, strip=False)
    base = forms.CharField(required=False)
    audience = forms.CharField(required=False)

    @property
    def details(self) -> dict[str, Any]:
        """A form that promised the group alone keeps that promise, whatever has opened up since."""
        group_only = self.cleaned_data["audience"] == Audience.GROUP
        return {"text": self.cleaned_data["text"], "group_only": group_only}


class PostForm(TextForm):
    title = forms.CharField(required=False, max_length=LINE_LENGTH)
    takeaway = forms.CharField(required=False, max_length=LINE_LENGTH)
    tags = forms.CharField(required=False)
    about = forms.CharField(required=False)
    paper = PaperField(label=_("Related paper"), required=False)

    def __init__(self, *args: Any, group: Group, papers: list[Paper], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.auto_id = "post-%s"
        self.group, self.offered = group, papers

    @cached_property
    def ticked(self) -> Paper | None:
        """The paper that `about` names, even if it has been merged or is no longer claimed."""
        about = (self.data if self.is_bound else self.initial).get("about", "")
        for paper in self.offered:
            if about in {str(paper.pk), "", NOT_ASKED}:
                return paper
        return next((current_paper(self.group, pk) for pk in ids_among(about)), None)

    @property
    def papers(self) -> list[Paper]:
        return list(dict.fromkeys(filter(None, [*self.offered, self.ticked])))

    def clean_tags(self) -> list[str]:
        return split_tags(self.cleaned_data["tags"])

    def clean(self) -> None:
        about = self.cleaned_data.get("about", "")
        if self.cleaned_data.get("paper"):
            return
        if about == NOT_ASKED and self.offered:
            question = _("You have claimed a paper since you opened this. Is this about it?")
        elif ids_among(about) and not self.ticked:
            question = _("The paper that you ticked is gone. Which paper is this about?")
        else:
            return
        raise ValidationError({"about": question})

    @property
    def details(self) -> dict[str, Any]:
        """What publishing and changing a post take alike."""
        details = {name: self.cleaned_data[name] for name in ("text", "title", "takeaway", "tags")}
        # A form that offered no choice promised the group alone, whatever has changed since.
        details["group_only"] = self.cleaned_data["audience"] != Audience.PUBLIC
        # A typed paper replaces only a claim that the form showed.
        paper = None if self.cleaned_data["about"] == NOT_ASKED else self.ticked
        return details | {"paper": paper, "other_paper": self.cleaned_data["paper"]}

    @property
    def changes(self) -> dict[str, Any]:
        """The details, without those that are as the post has them. `base` guards the words."""
        fields = {"tags": "tags", "group_only": "audience", "paper": "about"}
        same = {detail for detail, field in fields.items() if field not in self.changed_data}
        return {name: value for name, value in self.details.items() if name not in same}


class ClaimChangeForm(ClaimForm):
    """Only what the member changed counts, so an older tab undoes nothing."""

    commentary = forms.TypedChoiceField(
        label=_("If you change the paper, does your commentary move with it?"),
        choices=[
            ("move", _("Yes, it is about the new paper")),
            ("stay", _("No, it stays where it is")),
        ],
        coerce=lambda choice: choice == "move",
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    shown_paper = forms.CharField(required=False, widget=forms.HiddenInput)
    shown_remark = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, claim: Claim, has_commentary: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        current = {"paper": claim.paper.title or claim.paper.url, "remark": claim.text}
        for name, value in current.items():
            shown = self.data.get(f"shown_{name}", value)
            self.initial = {**self.initial, name: shown, f"shown_{name}": shown}
        if not has_commentary:
            self.fields["commentary"].widget = forms.HiddenInput()

    @property
    def changes(self) -> dict[str, Any]:
        touched = set(self.changed_data)
        return {
            "paper": self.cleaned_data["paper"] if touched & {"paper", "url"} else None,
            "remark": self.cleaned_data["remark"] if "remark" in touched else None,
            "moves_commentary": self.cleaned_data["commentary"],
        }
