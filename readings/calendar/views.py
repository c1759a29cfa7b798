from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from readinggroup.accounts.models import User
from readinggroup.addresses import absolute
from readinggroup.groups.access import group_page, member_page
from readinggroup.groups.models import Member, Privacy
from readinggroup.groups.viewer import Viewer
from readinggroup.text import storable
from readings.models import Reading

from .actions import calendar_url, revoke_calendar

HISTORY = timedelta(days=365)


@group_page
def subscribe(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.member and viewer.member.user:
        url = calendar_url(viewer.member.user)
    else:
        url = absolute(reverse("readings:public_feed", args=[viewer.group.slug]))
    context = {"url": url, "webcal_url": urlsplit(url)._replace(scheme="webcal").geturl()}
    return render(request, "readings/calendar/subscribe.html", context)


@member_page
@require_POST
def revoke(request: HttpRequest, member: Member) -> HttpResponse:
    assert member.user
    revoke_calendar(user=member.user, key=storable(request.POST.get("key", "")))
    messages.success(request, _("The old address has stopped working. Subscribe to this one."))
    return redirect("readings:calendar", member.group.slug)


@require_safe
@never_cache
def feed(request: HttpRequest, key: str) -> HttpResponse:
    user = get_object_or_404(User, calendar_key=key)
    viewers = [Viewer.of(member) for member in user.members.current().select_related("group")]
    name = viewers[0].group.name if len(viewers) == 1 else _("Reading groups")
    response = _calendar(name, [(viewer, _recent(viewer)) for viewer in viewers])
    response["X-Robots-Tag"] = "noindex"
    return response


@group_page
@require_safe
def public_feed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.group.privacy == Privacy.PRIVATE:
        raise Http404
    anyone = Viewer(viewer.group)
    return _calendar(viewer.group.name, [(anyone, _recent(anyone))])


@group_page
@require_safe
def download(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    reading = get_object_or_404(Reading.objects.visible_to(viewer).with_papers(), pk=pk)
    response = _calendar("", [(viewer, [reading])])
    file_name = f"{viewer.group.slug}-{reading.day}.ics"
    response["Content-Disposition"] = content_disposition_header(True, file_name) or ""
    return response


def _recent(viewer: Viewer) -> list[Reading]:
    readings = Reading.objects.visible_to(viewer).filter(meets_at__gt=timezone.now() - HISTORY)
    return list(readings.select_related("leader").with_papers().order_by("meets_at", "pk"))


def _calendar(name: str, schedules: Sequence[tuple[Viewer, Sequence[Reading]]]) -> HttpResponse:
    from . import ics  # Its library is slow to load.

    events = (event for viewer, readings in schedules for event in ics.events_for(viewer, readings))
    return HttpResponse(ics.write(name, events), content_type="text/calendar; charset=utf-8")
