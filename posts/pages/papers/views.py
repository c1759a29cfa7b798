from collections.abc import Iterable

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from readinggroup.addresses import ids_among, next_path
from readinggroup.forms import refusals_as_messages
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_number, page_of
from readinggroup.text import storable
from readings.models import Reading
from readings.papers.actions import read_one
from readings.papers.identity import Shelf, similar_to
from readings.papers.matching import may_be_one
from readings.papers.models import Paper
from readings.papers.views import find_paper
from readings.suggestions.models import Suggestion

from ...models import Post
from ..cards import page_of_cards
from .actions import may_merge, merge_papers, tell_apart
from .forms import LibraryFilter, containing
from .history import papers_read, with_occasions
from .terms import top_terms

PAPERS_PER_PAGE = 25
TITLES_CHARTED = 300


@member_page
@require_safe
def index(request: HttpRequest, member: Member) -> HttpResponse:
    viewer = Viewer.of(member)
    form = LibraryFilter(request.GET)
    papers = form.papers(viewer, needed=page_number(request) * PAPERS_PER_PAGE + 1)
    page = page_of(request, papers.defer("abstract"), PAPERS_PER_PAGE)
    titles = papers_read(viewer).order_by("-pk").values_list("title", flat=True)[:TITLES_CHARTED]
    context = {
        "form": form,
        "page": page,
        "papers": with_occasions(page, viewer),
        "terms": top_terms(titles),
        "titles_charted": len(titles),
    }
    return render(request, "library/index.html", context)


@member_page
@require_safe
def paper(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    from readings.papers import export  # Brings in the LaTeX encoder.

    viewer = Viewer.of(member)
    paper = find_paper(member, pk)
    if paper.pk != pk:
        return redirect(paper)
    [(_paper, occasions)] = with_occasions([paper], viewer)
    as_focus = [occasion.reading.pk for occasion in occasions if occasion.is_focus]
    about_it = Q(paper=paper.pk) | Q(paper=None, reading__in=as_focus)
    can_merge = may_merge(member, paper)
    context = {
        "paper": paper,
        "occasions": occasions,
        "page": page_of_cards(request, viewer, about_it),
        "bibtex": export.bibtex([paper]),
        "is_from_a_meeting": export.is_from_a_meeting(paper),
        "can_merge": can_merge,
        "pairs": [(paper, other) for other in _similar(paper, viewer)] if can_merge else [],
    }
    return render(request, "library/paper.html", context)


@member_page
@require_POST  # It changes nothing, but a pasted entry can be too long for an address.
def hints(request: HttpRequest, member: Member) -> HttpResponse:
    """What the group knows of the paper that is being typed."""
    viewer = Viewer.of(member)
    try:
        citation = read_one(request.POST.get("paper", ""))
    except ValidationError:
        return HttpResponse()
    same = Shelf(member.group, [citation]).find(citation)
    found = [same] if same else similar_to(member.group, citation.title, is_unfinished=True)
    context = {"papers": with_occasions(_in_use(found, viewer), viewer), "is_same": bool(same)}
    return render(request, "library/hints.html", context)


@member_page
def merge(request: HttpRequest, member: Member) -> HttpResponse:
    viewer = Viewer.of(member)
    asked = request.POST or request.GET
    ids = ids_among(asked.get("keep", ""), asked.get("drop", ""))
    papers = [find_paper(member, pk) for pk in ids]
    if not may_merge(member, *papers):
        raise PermissionDenied(_("Only a leader or an admin can merge papers."))
    if not papers:
        return redirect("library:index", member.group.slug)
    if len(papers) == 1:
        others = Paper.objects.visible_to(viewer).exclude(pk=papers[0].pk).order_by("-pk")
        words = storable(asked.get("q", ""))
        found = (
            _in_use(containing(others, words)[:20], viewer)
            if words
            else _similar(papers[0], viewer)
        )
        return render(request, "library/merge_with.html", {"paper": papers[0], "others": found})
    keep, drop = papers
    if request.method == "POST":
        with refusals_as_messages(request):
            if "apart" in request.POST:
                tell_apart(actor=member, paper=keep, other=drop)
                messages.success(request, _("They stay two papers. You will not be asked again."))
            else:
                keep = merge_papers(actor=member, keep=keep, drop=drop)
                messages.success(request, _("The two are now one paper."))
            return redirect(next_path(request) or keep)
    if keep == drop:  # Someone has merged them already.
        return redirect(keep)
    choices = zip(with_occasions(papers, viewer), [drop, keep], strict=True)
    return render(
        request, "library/merge.html", {"choices": list(choices), "keep": keep, "drop": drop}
    )


@member_page
@require_safe
def library_bibtex(request: HttpRequest, member: Member) -> HttpResponse:
    return _download(LibraryFilter(request.GET).papers(Viewer.of(member)), member.group.slug)


@member_page
@require_safe
def paper_bibtex(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    paper = find_paper(member, pk)
    return _download([paper], paper.labelled_id)


@member_page
@require_safe
def reading_bibtex(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    viewer = Viewer.of(member)
    reading = get_object_or_404(Reading.objects.visible_to(viewer).with_papers(), pk=pk)
    related = Paper.objects.visible_to(viewer).filter(
        Q(pk__in=reading.claims.values("paper"))
        | Q(pk__in=Post.objects.visible_to(viewer).filter(reading=reading).values("paper"))
    )
    papers = dict.fromkeys([*reading.papers, *related.order_by("pk")])
    return _download(papers, f"{member.group.slug}-{reading.labelled_id}")


def _download(papers: Iterable[Paper], name: str) -> HttpResponse:
    from readings.papers import export  # Brings in the LaTeX encoder.

    response = HttpResponse(
        export.bibtex(papers), content_type="application/x-bibtex; charset=utf-8"
    )
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.bib") or ""
    return response


def _similar(paper: Paper, viewer: Viewer) -> list[Paper]:
    near = similar_to(viewer.group, paper.title)
    return _in_use((each for each in near if each != paper and may_be_one(paper, each)), viewer)


def _in_use(papers: Iterable[Paper], viewer: Viewer) -> list[Paper]:
    """Leave out what only a withdrawn claim or a post that the viewer may not see has named."""
    papers = list(papers)
    suggested = Paper.objects.visible_to(viewer).filter(
        Exists(Suggestion.objects.filter(paper=OuterRef("pk")))
    )
    used = (papers_read(viewer) | suggested).filter(pk__in=[paper.pk for paper in papers])
    ids = set(used.values_list("pk", flat=True))
    return [paper for paper in papers if paper.pk in ids]
