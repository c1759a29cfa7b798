from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from readinggroup.groups.access import group_page
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of
from readings import dates
from readings.models import Reading, ReadingQuerySet, may_add_readings

from ..swap_offers import requests_to
from ..term import kept_from_public

READINGS_PER_PAGE = 30


@group_page
def coming(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    readings = _readings(viewer).filter(meets_at__gte=dates.start_of_today(viewer.group))
    page = page_of(request, readings.order_by("meets_at", "pk"), READINGS_PER_PAGE)
    context: dict[str, object] = {"page": page}
    if member := viewer.member:
        absences = list(member.absences.all())
        context |= {
            "may_add": may_add_readings(member),
            "away_for": {r.pk for r in page if any(absence.covers(r) for absence in absences)},
            "swap_requests": requests_to(member),
            "kept_from_public": member.is_admin and kept_from_public(viewer.group).count(),
        }
    return render(request, "readings/schedule/coming.html", context)


@group_page
def past(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    readings = _readings(viewer).filter(meets_at__lt=dates.start_of_today(viewer.group))
    page = page_of(request, readings.order_by("-meets_at", "-pk"), READINGS_PER_PAGE)
    return render(request, "readings/schedule/past.html", {"page": page, "is_past": True})


def _readings(viewer: Viewer) -> ReadingQuerySet:
    return Reading.objects.visible_to(viewer).select_related("leader").with_papers()
