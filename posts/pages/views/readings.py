"""This week, and any one reading."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from readinggroup.groups.access import group_page
from readinggroup.groups.viewer import Viewer
from readings.models import Reading, may_add_readings
from readings.schedule.swap_offers import requests_to
from readings.this_week import this_week

from ..aside import aside, pinned_posts
from ..week import WeekPage


@group_page
@require_safe
def home(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context: dict[str, object] = {
        "section": "this_week",
        "can_announce": viewer.member and may_add_readings(viewer.member),
    }
    reading = this_week(viewer)
    if reading is None:
        return render(request, "pages/no_reading.html", context | {"pinned": pinned_posts(viewer)})
    if not reading.is_coming:
        context["following"] = Reading.objects.visible_to(viewer).announced().coming().first()
    week = WeekPage(reading, viewer, with_other_readings=True)
    context["swap_requests"] = week.actor and requests_to(week.actor)
    context |= {"reading": reading, "week": week, "aside": aside(reading, viewer)}
    return render(request, "pages/this_week.html", context)


@group_page
@require_safe
def reading(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    found = get_object_or_404(Reading.objects.visible_to(viewer).select_related("leader"), pk=pk)
    week = WeekPage(found, viewer, with_other_readings=False)
    context = {"section": "schedule", "reading": found, "week": week}
    return render(request, "pages/reading.html", context)
