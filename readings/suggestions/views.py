from django.contrib import messages
from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of
from readinggroup.shortcuts import get_unless_deleted
from readings.views.finding import find_reading

from ..actions import choose_paper
from ..models import Reading, may_add_readings
from . import actions
from .forms import ImportForm, SuggestionForm
from .models import Suggestion, SuggestionQuerySet

SUGGESTIONS_PER_PAGE = 25


@member_page
def index(request: HttpRequest, member: Member) -> HttpResponse:
    form = SuggestionForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            suggestion = actions.suggest_paper(actor=member, **form.cleaned_data)
            messages.success(request, _("“%s” is on the list, with your vote.") % suggestion.paper)
            return redirect("suggestions:index", member.group.slug)
    ranked = (
        _suggestions(member)
        .waiting()
        .filter(removed_at=None)
        .annotate(vote_count=Count("votes"))
        .order_by(F("vote_count").desc(), "-pk")
        .prefetch_related("paper", "member", "reasons__member")
    )
    page = page_of(request, ranked, SUGGESTIONS_PER_PAGE)
    context = {
        "section": "library",
        "form": form,
        "page": page,
        "voted_for": set(member.votes.values_list("suggestion", flat=True)),
        "date_to_fill": _date_to_fill(member),
        "may_announce": may_add_readings(member),
    }
    if member.is_admin:
        removed = _suggestions(member).exclude(removed_at=None).select_related("paper")
        context["removed"] = removed.order_by("-removed_at")[:SUGGESTIONS_PER_PAGE]
    return render(request, "suggestions/index.html", context)


@member_page
@require_POST
def vote(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    suggestion = get_unless_deleted(_suggestions(member), pk=pk)
    if suggestion is None or suggestion.removed_at:
        return _no_longer_listed(request, member)
    is_for = request.POST.get("vote") == "yes"
    actions.set_vote(actor=member, suggestion=suggestion, is_for=is_for)
    if "HX-Request" not in request.headers:
        return redirect(f"{reverse('suggestions:index', args=[member.group.slug])}#vote-{pk}")
    context = {"suggestion": suggestion, "votes": suggestion.votes.count(), "is_for": is_for}
    return render(request, "suggestions/vote.html", context)


@member_page
@require_POST
def choose(request: HttpRequest, member: Member, pk: int, reading_pk: int) -> HttpResponse:
    suggestion = get_unless_deleted(_suggestions(member), pk=pk)
    reading = find_reading(member, reading_pk)
    if suggestion is None or suggestion.removed_at:
        return _no_longer_listed(request, member)
    with refusals_as_messages(request):
        reading = choose_paper(actor=member, reading=reading, paper=suggestion.paper)
        messages.success(request, _("“%s” is now the focus paper.") % suggestion.paper)
        return redirect(reading)
    return redirect("suggestions:index", member.group.slug)


@member_page
@require_POST
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Whoever suggested it withdraws their own part. An admin removes it, or puts it back."""
    suggestion = get_unless_deleted(_suggestions(member), pk=pk)
    wish, outcome = request.POST.get("do"), _("That suggestion is off the list.")
    if suggestion and not wish and suggestion.member_id in (member.pk, None):
        # With no suggester left, this is a second click.
        if not suggestion.member_id or actions.withdraw_suggestion(
            actor=member, suggestion=suggestion
        ):
            outcome = _("The suggestion is withdrawn, but others want this paper, so it stays.")
    elif suggestion:
        actions.set_removed(actor=member, suggestion=suggestion, is_removed=wish != "restore")
        if wish == "restore":
            outcome = _("“%s” is back on the list.") % suggestion.paper
    messages.success(request, outcome)
    return redirect("suggestions:index", member.group.slug)


@member_page
def import_file(request: HttpRequest, member: Member) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    report = None
    if form.is_valid():
        with refusals_on(form):
            report = actions.import_suggestions(actor=member, text=form.cleaned_data["file"])
    context = {"section": "library", "form": form, "report": report}
    return render(request, "suggestions/import.html", context)


def _no_longer_listed(request: HttpRequest, member: Member) -> HttpResponse:
    messages.info(request, _("That has been taken off the list. You can suggest it again."))
    if "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return redirect("suggestions:index", member.group.slug)


def _suggestions(member: Member) -> SuggestionQuerySet:
    return Suggestion.objects.visible_to(Viewer.of(member))


def _date_to_fill(member: Member) -> Reading | None:
    """The next date without a paper that the member leads, or for an admin, that anyone does."""
    dates = Reading.objects.in_group(member.group).held().coming().without_subject()
    dates = dates.filter(format=Reading.Format.PAPER)
    return dates.filter(leader=member).first() or (dates.first() if member.is_admin else None)
