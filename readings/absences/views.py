from typing import cast

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.shortcuts import get_unless_deleted, report
from readings import dates
from readings.actions import Caller, Details, change_reading
from readings.models import Extension, Reading
from readings.views.finding import find_own_reading, find_reading

from . import actions
from .forms import AwayForm, ExtensionForm


@member_page
@require_POST
def skip(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    with refusals_as_messages(request):
        if not request.POST.get("undo"):
            actions.skip_reading(actor=member, reading=reading)
            return redirect(reading)
        actions.unskip_reading(actor=member, reading=reading)
        if any(absence.covers(reading) for absence in member.absences.all()):
            messages.info(request, _("That meeting falls in your time away. You can end it here."))
            return redirect("readings:away", member.group.slug)
    return redirect(reading)


@member_page
def away(request: HttpRequest, member: Member) -> HttpResponse:
    today = dates.today(member.group)
    form = AwayForm(request.POST or None, initial={"first_day": today})
    if form.is_valid():
        with refusals_on(form):
            actions.go_away(actor=member, **form.cleaned_data)
            return redirect("readings:away", member.group.slug)
    absences = list(
        member.absences.filter(Q(last_day__gte=today) | Q(reading__meets_at__gt=timezone.now()))
        .select_related("reading")
        .order_by("first_day", "reading__meets_at")
    )
    leads = Reading.objects.visible_to(Viewer.of(member)).held().coming().filter(leader=member)
    clashes = [reading for reading in leads if any(each.covers(reading) for each in absences)]
    context = {"form": form, "absences": absences, "clashes": clashes}
    return render(request, "readings/absences/away.html", context)


@member_page
@require_POST
def come_back(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if absence := get_unless_deleted(member.absences.all(), pk=pk):
        actions.come_back(actor=member, absence=absence)
    return redirect("readings:away", member.group.slug)


@member_page
def extend(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_own_reading(member, pk)
    form = ExtensionForm(request.POST or None, reading=reading)
    if form.is_valid():
        with refusals_on(form):
            saved = reading
            if form.cleaned_data["member"]:
                actions.extend_deadline(actor=member, reading=reading, **form.cleaned_data)
            else:
                deadline = {f"{form.cleaned_data['step']}_due": form.cleaned_data["due"]}
                saved = change_reading(
                    actor=member,
                    reading=reading,
                    caller=Caller.CONFIRMED,
                    **cast(Details, deadline),
                )
            outcome = _("Saved. Reminders and calendars follow the new deadline.")
            report(request, outcome, saved.warnings)
            return redirect("readings:extend", member.group.slug, pk)
    context = {
        "form": form,
        "reading": reading,
        "deadlines": [(step.label, reading.due(step)) for step in reading.steps],
        "extensions": reading.extensions.select_related("member").order_by("member__name", "due"),
    }
    return render(request, "readings/absences/extend.html", context)


@member_page
@require_POST
def withdraw_extension(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    extension = get_unless_deleted(Extension.objects.filter(reading__group=member.group), pk=pk)
    with refusals_as_messages(request):
        warnings = (
            actions.withdraw_extension(actor=member, extension=extension) if extension else ()
        )
        report(request, _("The extension is withdrawn."), warnings)
    if extension is None:
        return redirect("readings:schedule", member.group.slug)
    return redirect("readings:extend", member.group.slug, extension.reading_id)
