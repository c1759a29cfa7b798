from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings import actions
from readings.actions.claims import require_claimant
from readings.forms.claims import ClaimForm
from readings.models import Claim, Reading

from .finding import find_reading, papers_named


@member_page
def claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    if "paper_id" in request.POST:
        return _claim_too(request, member, reading)
    form = ClaimForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            paper, remark = form.cleaned_data["paper"], form.cleaned_data["remark"]
            actions.claim_paper(actor=member, reading=reading, paper=paper, remark=remark)
            return _back_to(reading)
    return render(request, "readings/claim.html", {"form": form, "reading": reading})


def _claim_too(request: HttpRequest, member: Member, reading: Reading) -> HttpResponse:
    papers = papers_named(member, request.POST["paper_id"])
    if not papers:
        raise Http404
    with refusals_as_messages(request):
        actions.claim_paper(actor=member, reading=reading, paper=papers[0])
        return _back_to(reading)
    return redirect(reading)


@member_page
def change_claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    own = _find_claim(member, pk)
    require_claimant(member, own)
    form = ClaimForm(request.POST or None, initial={"paper": own.paper, "remark": own.text})
    if form.is_valid():
        with refusals_on(form):
            is_another = {"paper", "url"} & set(form.changed_data)
            paper = form.cleaned_data["paper"] if is_another else None
            remark = form.cleaned_data["remark"]
            actions.change_claim(actor=member, claim=own, paper=paper, remark=remark)
            return _back_to(own.reading)
    context = {"form": form, "reading": own.reading, "claim": own}
    return render(request, "readings/claim.html", context)


@member_page
@require_POST
def withdraw_claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    own = _find_claim(member, pk)
    actions.withdraw_claim(actor=member, claim=own)
    messages.success(request, _("Withdrawn: %(paper)s") % {"paper": own.paper})
    return redirect(own.reading)


def _find_claim(member: Member, pk: int) -> Claim:
    claims = Claim.objects.visible_to(Viewer.of(member)).select_related("reading", "paper")
    return get_object_or_404(claims, pk=pk)


def _back_to(reading: Reading) -> HttpResponse:
    return redirect(reading.get_absolute_url() + "#related")
