from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.shortcuts import report
from readings.actions.readings import require_leader
from readings.models import SwapOffer
from readings.views.finding import find_reading

from .. import swaps
from ..forms import SwapForm
from ..swap_offers import offers_in


@member_page
def swap(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    form = SwapForm(request.POST or None, reading=reading)
    if form.is_valid():
        with refusals_as_messages(request):
            outcome = swaps.offer_swap(actor=member, reading=reading, **form.cleaned_data)
            if not isinstance(outcome, SwapOffer):
                report(request, _("Swapped."), outcome)
                return redirect("readings:schedule", member.group.slug)
        return redirect("readings:swap", member.group.slug, pk)
    require_leader(member, reading)
    offer = offers_in(member).filter(offered=reading).first()
    context = {"form": form, "reading": reading, "offer": offer}
    return render(request, "readings/schedule/swap.html", context)


@member_page
@require_POST
def answer_swap(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if not (offer := offers_in(member).filter(pk=pk).first()):
        messages.info(request, _("That request has been dealt with. This is the schedule now."))
    elif "accept" in request.POST:
        report(request, _("Swapped."), swaps.accept_swap(actor=member, offer=offer))
    else:
        swaps.drop_swap(actor=member, offer=offer)
        messages.success(request, _("The dates stay as they were."))
    return redirect("readings:schedule", member.group.slug)
