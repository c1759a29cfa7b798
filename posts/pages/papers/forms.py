import json

from django import forms
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.viewer import Viewer
from readings.models import Claim, FocusPaper
from readings.papers.matching import title_key
from readings.papers.models import PaperQuerySet

from ...models import Post
from .history import last_read_first, papers_read

MAX_WORDS = 12


class LibraryFilter(forms.Form):
    q = forms.CharField(
        label=_("Filter the papers"),
        required=False,
        max_length=500,
        widget=forms.SearchInput(
            {"placeholder": _("Title, author, venue or year"), "class": "grow"}
        ),
    )
    show = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[
            ("", _("All papers")),
            ("focus", _("Focus papers")),
            ("related", _("Related papers")),
            ("mine", _("Read by me")),
        ],
    )
    sort = forms.ChoiceField(
        label=_("Sort"),
        required=False,
        choices=[
            ("", _("Last added")),
            ("read", _("Last read")),
            ("readers", _("Most readers")),
            ("year", _("Year")),
            ("title", _("Title")),
        ],
    )

    def papers(self, viewer: Viewer, needed: int | None = None) -> PaperQuerySet:
        """All that match, or at least the first `needed`. A senseless field is left out."""
        self.is_valid()
        papers = containing(papers_read(viewer), self.cleaned_data.get("q", ""))
        focus = FocusPaper.objects.filter(paper=OuterRef("pk"))
        claims = Claim.objects.filter(paper=OuterRef("pk"))
        match self.cleaned_data.get("show"):
            case "focus":
                papers = papers.filter(Exists(focus))
            case "related":
                in_focus = FocusPaper.objects.filter(
                    paper=OuterRef("paper"), reading=OuterRef("reading")
                )
                papers = papers.filter(Exists(claims.exclude(Exists(in_focus))) | ~Exists(focus))
            case "mine":
                me = viewer.member
                mine = (
                    Claim.objects.filter(member=me)
                    .values("paper")
                    .union(
                        Post.objects.published().filter(author=me).values("paper"),
                        FocusPaper.objects.filter(reading__leader=me).order_by().values("paper"),
                    )
                )
                papers = papers.filter(pk__in=mine)
        match self.cleaned_data.get("sort"):
            case "read":
                return last_read_first(papers, viewer, needed)
            case "readers":
                count = Subquery(claims.values("paper").annotate(count=Count("pk")).values("count"))
                return papers.order_by(count.desc(nulls_last=True), "-pk")
            case "year":
                return papers.order_by(F("year").desc(nulls_last=True), "-pk")
            case "title":
                return papers.order_by("title_key", "pk")
        return papers.order_by("-pk")


def containing(papers: PaperQuerySet, text: str) -> PaperQuerySet:
    for word in text.split()[:MAX_WORDS]:
        # Each test is made of every paper, so none is made that could not match or is a repeat.
        found = Q(title_key__contains=title_key(word)) | Q(venue__icontains=word)
        # SQLite holds JSON with its accents escaped.
        for spelling in dict.fromkeys([word, json.dumps(word).strip('"')]):
            found |= Q(authors__icontains=spelling)
        if word.isdigit():
            found |= Q(year__startswith=word)
        papers = papers.filter(found)
    return papers
