"""Leaving, or giving up being an admin, ends the right to the button that did it."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.sessions import signed_in_user

from ..access import View
from ..models import Member, RosterChange

Kind = RosterChange.Kind
# After this, someone who left is told as little about the group as any outsider.
REMEMBERED_FOR = timedelta(days=1)


def farewell(request: HttpRequest, member: Member) -> HttpResponse:
    """The reply to someone who has just left, or stopped being an admin."""
    if member.removed_at:
        messages.success(request, _("You have left %s.") % member.group)
        return redirect("groups:home")
    messages.success(request, _("You are no longer an admin."))
    return redirect("groups:people", member.group.slug)


def kind_to_repeats(is_repeat: Callable[[HttpRequest, Member], bool]) -> Callable[[View], View]:
    """Where the view refuses a repeat of the form by which someone stepped down, bid farewell."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapped(request: HttpRequest, slug: str) -> HttpResponseBase:
            try:
                return view(request, slug)
            except (Http404, PermissionDenied):
                member = _who_stepped_down(request, slug) if request.method == "POST" else None
                if member and is_repeat(request, member):
                    return farewell(request, member)
                raise

        return wrapped

    return decorate


def _who_stepped_down(request: HttpRequest, slug: str) -> Member | None:
    own_changes = RosterChange.objects.filter(
        group__slug=slug,
        member__user=signed_in_user(request),
        member__is_admin=False,
        by=F("member"),
        kind__in=[Kind.LEFT, Kind.REMOVED, Kind.NO_LONGER_ADMIN],
        made_at__gt=timezone.now() - REMEMBERED_FOR,
    )
    change = own_changes.select_related("member__group").last()
    return change.member if change else None
