from typing import cast

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from posts.models import Comment, Kind, Post
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer

from .results import KINDS

FIRST_YEAR, LAST_YEAR = 1900, 2200
KIND_CHOICES = [("", _("Anything")), *KINDS.items()]
SEMINAR_KINDS = {Kind.COMMENTARY, Kind.SUMMARY, Kind.REFLECTION}


class FilterForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Kind"),
        required=False,
        choices=KIND_CHOICES,
    )
    person = forms.TypedChoiceField(label=_("Person"), required=False, coerce=int, empty_value=None)
    year = forms.IntegerField(
        label=_("Year"), required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR
    )

    def __init__(self, viewer: Viewer, data: QueryDict) -> None:
        super().__init__(data)
        people = _people(viewer).order_by("name").values_list("pk", "name")
        cast("forms.ChoiceField", self.fields["person"]).choices = [("", _("Anyone")), *people]
        if not viewer.group.steps:
            kinds = cast("forms.ChoiceField", self.fields["kind"])
            kinds.choices = [each for each in KIND_CHOICES if each[0] not in SEMINAR_KINDS]


def _people(viewer: Viewer) -> QuerySet[Member]:
    """For outsiders, only those whose name they can already see on a post or comment."""
    if viewer.member:
        return viewer.group.members.exclude(removed_at__gt=timezone.now())
    wrote = Exists(Post.objects.visible_to(viewer).filter(author=OuterRef("pk")))
    commented = Exists(Comment.objects.visible_to(viewer).filter(author=OuterRef("pk")))
    return viewer.group.members.filter(wrote | commented)
