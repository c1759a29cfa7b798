import json
from datetime import UTC, datetime

from django import forms
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.viewer import Viewer
from readings.models import Claim, FocusPaper
from readings.papers.matching import title_key
from readings.papers.models import PaperQuerySet

from ...models import Post
from .history import papers_read

MAX_WORDS = 12
NEVER = Value(datetime(1000, 1, 1, tzinfo=UTC))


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

    def papers(self, viewer: Viewer) -> PaperQuerySet:
        """A field that makes no sense is left out, and the rest still apply."""
        self.is_valid()
        papers = containing(papers_read(viewer), self.cleaned_data.get("q", ""))
        focus = FocusPaper.objects.filter(paper=OuterRef("pk"))
        claims = Claim.objects.filter(paper=OuterRef("pk"))
        match self.cleaned_data.get("show"):
            case "focus":
                papers = papers.filter(Exists(focus))
            case "related":
                papers = papers.filter(Exists(claims) | ~Exists(focus))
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
                first, second = (
                    Subquery(rows.order_by("-reading__meets_at").values("reading__meets_at")[:1])
                    for rows in (focus, claims)
                )
                last = Greatest(Coalesce(first, NEVER), Coalesce(second, NEVER))
                return papers.order_by(last.desc(), "-pk")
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
        papers = papers.filter(
            Q(title_key__contains=title_key(word))
            | Q(venue__icontains=word)
            | Q(year__startswith=word)
            | Q(authors__icontains=word)
            # SQLite holds JSON with its accents escaped.
            | Q(authors__icontains=json.dumps(word).strip('"'))
        )
    return papers
