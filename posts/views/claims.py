"""Changing and withdrawing a claim, which may have a commentary on it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.addresses import ids_among
from readinggroup.forms import refusals_on
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.shortcuts import get_unless_deleted
from readings.actions.claims import require_claimant, withdraw_claim
from readings.forms.claims import ClaimForm
from readings.models import Claim, Reading
from readings.views.claims import after_claiming

from ..actions.claims import change_claim_with_commentary, commentaries_on
from ..forms import ClaimChangeForm


@member_page
def change(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    claim = _find_claim(member, pk)
    if claim is None:
        return _offer_afresh(request, member)
    require_claimant(member, claim)
    has_commentary = commentaries_on(claim).exists()
    form = ClaimChangeForm(request.POST or None, claim=claim, has_commentary=has_commentary)
    if form.is_valid():
        with refusals_on(form):
            change_claim_with_commentary(actor=member, claim=claim, **form.changes)
            return after_claiming(request, claim)
    context = {"form": form, "reading": claim.reading, "claim": claim}
    return render(request, "readings/claim.html", context)


def _offer_afresh(request: HttpRequest, member: Member) -> HttpResponse:
    """What was typed for a claim that is gone comes back, ready to be claimed."""
    messages.warning(request, _("That claim has been withdrawn, or merged with another."))
    if reading := _reading_named(request, member):
        form = ClaimForm(initial=request.POST.dict())
        return render(request, "readings/claim.html", {"form": form, "reading": reading})
    return redirect(member.group)


@member_page
@require_POST
def withdraw(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    claim = _find_claim(member, pk)
    if claim is None:
        messages.success(request, _("That claim is withdrawn."))
        return redirect(_reading_named(request, member) or member.group)
    withdraw_claim(actor=member, claim=claim)
    messages.success(request, _("Withdrawn: %(paper)s") % {"paper": claim.paper})
    if claim.member_id == member.pk and (post := commentaries_on(claim).first()):
        notice = _('Your commentary stays under that paper. To move it, <a href="{}">edit it</a>.')
        url = reverse("posts:edit", args=[member.group.slug, post.pk])
        messages.info(request, format_html(notice, url))
    return redirect(claim.reading)


def _find_claim(member: Member, pk: int) -> Claim | None:
    claims = Claim.objects.visible_to(Viewer.of(member)).select_related("reading", "paper")
    return get_unless_deleted(claims, pk=pk)


def _reading_named(request: HttpRequest, member: Member) -> Reading | None:
    """The forms name the reading, since a claim that is gone cannot."""
    ids = ids_among(request.POST.get("reading", ""))
    return Reading.objects.visible_to(Viewer.of(member)).filter(pk__in=ids).first()
