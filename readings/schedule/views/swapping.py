from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_on
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readings.views.finding import find_own_reading

from .. import swaps
from ..forms import SwapForm
from ..swap_offers import offers_in


@member_page
def swap(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_own_reading(member, pk)
    form = SwapForm(request.POST or None, reading=reading)
    if form.is_valid():
        with refusals_on(form):
            if swaps.offer_swap(actor=member, reading=reading, **form.cleaned_data):
                return redirect("readings:swap", member.group.slug, pk)
            messages.success(request, _("Swapped."))
            return redirect("readings:schedule", member.group.slug)
    offer = offers_in(member).filter(offered=reading).first()
    context = {"form": form, "reading": reading, "offer": offer}
    return render(request, "readings/schedule/swap.html", context)


@member_page
@require_POST
def answer_swap(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if not (offer := offers_in(member).filter(pk=pk).first()):
        messages.info(request, _("That request no longer stands."))
    elif "accept" in request.POST:
        swaps.accept_swap(actor=member, offer=offer)
        messages.success(request, _("Swapped."))
    else:
        swaps.drop_swap(actor=member, offer=offer)
        messages.success(request, _("The dates stay as they were."))
    return redirect("readings:schedule", member.group.slug)
