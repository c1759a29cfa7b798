"""Claiming. Changing and withdrawing bear on commentaries, and so are in posts/views/claims.py."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from readinggroup.addresses import ids_among
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readings import actions
from readings.forms.claims import ClaimForm
from readings.models import Claim, Reading
from readings.papers.views import find_paper

from .finding import find_reading


@member_page
def claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    if "paper_id" in request.POST:
        return _claim_too(request, member, reading)
    form = ClaimForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            paper, remark = form.cleaned_data["paper"], form.cleaned_data["remark"]
            made = actions.claim_paper(actor=member, reading=reading, paper=paper, remark=remark)
            return after_claiming(request, made)
    return render(request, "readings/claim.html", {"form": form, "reading": reading})


def _claim_too(request: HttpRequest, member: Member, reading: Reading) -> HttpResponse:
    if not (ids := ids_among(request.POST["paper_id"])):
        raise Http404
    with refusals_as_messages(request):
        made = actions.claim_paper(actor=member, reading=reading, paper=find_paper(member, ids[0]))
        return after_claiming(request, made)
    return redirect(reading)


def after_claiming(request: HttpRequest, claim: Claim) -> HttpResponse:
    if claim.paper not in claim.reading.papers:
        return redirect(claim.reading.get_absolute_url() + "#related")
    notice = _("That is the focus paper, so you are listed as reading it alone.")
    messages.info(request, notice)
    return redirect(claim.reading)
