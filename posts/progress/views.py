from collections import defaultdict
from datetime import date

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from posts.standing import standings
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import admin_page, member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of
from readinggroup.spreadsheets import csv_download
from readings.absences.actions import excuse_member
from readings.models import Absence, Reading
from readings.views.finding import find_own_reading, find_reading

from . import actions
from .forms import BestWeeksForm, PeriodForm
from .participation import Week, as_table, counted_readings, records

MEMBERS_PER_PAGE = 50
USUAL_WEEKS = 30


@member_page
def reading(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_own_reading(member, pk)
    steps = defaultdict(list)
    for standing in standings([reading], _participants(member, [reading]).exclude(leads=reading)):
        steps[standing.member].append(standing)
    weeks = [Week(each, own_steps) for each, own_steps in steps.items()]
    context = {
        "reading": reading,
        "weeks": sorted(weeks, key=lambda week: not week.is_behind),
        "behind": sum(week.is_behind for week in weeks),
        "nudged_today": actions.todays_nudge(reading).is_recorded(),
        "excused": _excused_by_admins(reading),
    }
    return render(request, "progress/reading.html", context)


@member_page
@require_POST
def nudge(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        count = len(actions.nudge_members(actor=member, reading=find_reading(member, pk)))
        text = ngettext(
            "A nudge for %d person is queued.", "Nudges for %d people are queued.", count
        )
        had_one = _("They have had a nudge today. You can send another tomorrow.")
        messages.success(request, text % count if count else had_one)
    return redirect("progress:reading", member.group.slug, pk)


@admin_page
@require_POST
def excuse(request: HttpRequest, admin: Member, pk: int, member_pk: int) -> HttpResponse:
    member = get_object_or_404(admin.group.members, pk=member_pk)
    is_excused = "undo" not in request.POST
    excuse_member(
        actor=admin, reading=find_reading(admin, pk), member=member, is_excused=is_excused
    )
    row = f"member-{member.pk}"
    return redirect(reverse("progress:reading", args=[admin.group.slug, pk], fragment=row))


@member_page
def participation(request: HttpRequest, member: Member) -> HttpResponse:
    rule = BestWeeksForm(request.POST or None, initial={"best_weeks": member.group.best_weeks})
    if rule.is_valid():
        with refusals_on(rule):
            actions.count_best_weeks(actor=member, **rule.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
    period = _period(request, member)
    readings = _readings_in(period, member)
    page = page_of(request, _shown_to(member, readings), MEMBERS_PER_PAGE)
    context = {
        "readings": readings,
        "records": records(readings, page.rows),
        "page": page,
        "period": period,
        "is_narrowed": period.errors or any(period.cleaned_data.values()),
        "rule": rule,
    }
    return render(request, "progress/participation.html", context)


@member_page
def participation_csv(request: HttpRequest, member: Member) -> HttpResponse:
    period = PeriodForm(request.GET)
    if period.errors:
        page = reverse("progress:participation", args=[member.group.slug], query=request.GET)
        return redirect(page)
    readings = _readings_in(period, member)
    rows = as_table(readings, list(_shown_to(member, readings)), member.group.best_weeks)
    return csv_download(rows, filename=f"{member.group.slug}-participation.csv")


def _excused_by_admins(reading: Reading) -> set[int]:
    skips = Absence.objects.skips_of(reading).filter(member__group=reading.group, is_own=False)
    settled = reading.settled_duties.filter(is_excused_by_admin=True)
    return {pk for rows in (skips, settled) for pk in rows.values_list("member", flat=True)}


def _participants(member: Member, readings: list[Reading]) -> QuerySet[Member]:
    """Former members stay in the weeks that they were there for."""
    members = member.group.members.exclude(takes_part_from=None).order_by("name", "pk")
    deadlines = [reading.due(step) for reading in readings for step in reading.steps]
    was_there = Q(takes_part_until__gt=min(deadlines, default=timezone.now()))
    has_led = Q(pk__in={reading.leader_id for reading in readings})
    return members.filter(Q(removed_at=None) | was_there | has_led)


def _shown_to(member: Member, readings: list[Reading]) -> QuerySet[Member]:
    members = _participants(member, readings)
    return members if member.is_admin else members.filter(pk=member.pk)


def _period(request: HttpRequest, member: Member) -> PeriodForm:
    """The dates asked for. A group with a long past starts with its latest weeks, and says so."""
    if "first_day" in request.GET:
        return PeriodForm(request.GET)
    latest = counted_readings(Viewer.of(member)).order_by("-meets_at")
    oldest_shown_and_next = list(latest[USUAL_WEEKS - 1 : USUAL_WEEKS + 1])
    is_long = len(oldest_shown_and_next) == 2
    return PeriodForm({"first_day": oldest_shown_and_next[0].day.isoformat() if is_long else ""})


def _readings_in(period: PeriodForm, member: Member) -> list[Reading]:
    if not period.is_valid():
        return []
    days = period.cleaned_data["first_day"] or date.min, period.cleaned_data["last_day"] or date.max
    with timezone.override(member.group.zone):
        readings = counted_readings(Viewer.of(member)).filter(meets_at__date__range=days)
        return list(readings.order_by("meets_at", "pk"))
