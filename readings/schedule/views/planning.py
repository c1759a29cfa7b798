from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_on
from readinggroup.groups.access import admin_page
from readinggroup.groups.models import Member
from readinggroup.shortcuts import report

from .. import term
from ..forms import ShowForm, SyllabusForm, TermForm
from ..syllabus import enter_syllabus, place_entries


@admin_page
def plan_term(request: HttpRequest, member: Member) -> HttpResponse:
    group = member.group
    form, preview, warnings = TermForm(request.POST or None, group=group), None, []
    if form.is_valid():
        with refusals_on(form):
            preview = term.lay_out(group, form.term)
            warnings = term.unused_holidays(form.term, preview)
            if "save" in request.POST:
                term.plan_term(actor=member, term=form.term)
                text = ngettext(
                    "The term has %(count)d date.", "The term has %(count)d dates.", len(preview)
                )
                report(request, text % {"count": len(preview)}, warnings)
                return redirect("readings:schedule", group.slug)
    context = {
        "form": form,
        "preview": preview,
        "warnings": warnings,
        "has_planned": group.readings.planned().coming().exists(),
        "empty_dates": term.empty_dates(group).count(),
    }
    return render(request, "readings/schedule/term.html", context)


@admin_page
def syllabus(request: HttpRequest, member: Member) -> HttpResponse:
    form = SyllabusForm(request.POST or None, group=member.group)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        with refusals_on(form):
            typed = form.cleaned_data["text"]
            if "save" in request.POST:
                count = len(enter_syllabus(actor=member, entries=typed.entries))
                text = ngettext(
                    "%(count)d meeting planned. Nobody was mailed.",
                    "%(count)d meetings planned. Nobody was mailed.",
                    count,
                )
                return _done(request, member, text % {"count": count})
            context |= {"preview": place_entries(member.group, typed.entries), "typed": typed}
    return render(request, "readings/schedule/syllabus.html", context)


@admin_page
@require_POST
def clear_empty_dates(request: HttpRequest, member: Member) -> HttpResponse:
    term.clear_empty_dates(actor=member)
    return _done(request, member, _("The dates that had no paper are gone."))


@admin_page
@require_POST
def follow_pattern(request: HttpRequest, member: Member) -> HttpResponse:
    term.follow_pattern(actor=member)
    return _done(request, member, _("The planned readings now follow the group’s settings."))


@admin_page
def show_to_public(request: HttpRequest, member: Member) -> HttpResponse:
    form = ShowForm(request.POST if request.method == "POST" else None, group=member.group)
    if form.is_valid():
        chosen = [reading.pk for reading in form.cleaned_data["readings"]]
        term.show_to_public(actor=member, reading_ids=chosen)
        return _done(request, member, _("Those readings are now on the public schedule."))
    return render(request, "readings/schedule/show.html", {"form": form})


def _done(request: HttpRequest, member: Member, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("readings:schedule", member.group.slug)
