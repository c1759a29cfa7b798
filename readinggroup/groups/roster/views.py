"""The People page, and what admins do from it."""

from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from readinggroup.addresses import ids_among
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.outbox.actions import failing_addresses
from readinggroup.paging import page_of
from readinggroup.spreadsheets import csv_download
from readinggroup.text import storable

from .. import joining
from ..access import admin_page, member_page
from ..forms import JoinLinkForm
from ..invitation_links import LIFE, Route, make_link
from ..models import JoinLink, Member
from . import actions
from .exporting import roster_rows
from .forms import PlaceForm

ROWS_PER_PAGE = 50

_BULK_ACTIONS: dict[str, Callable[..., int]] = {
    "resend": actions.resend_invitations,
    "make_admin": partial(actions.set_admin, is_admin=True),
    "unmake_admin": partial(actions.set_admin, is_admin=False),
    "take_part": partial(actions.set_taking_part, takes_part=True),
    "listen": partial(actions.set_taking_part, takes_part=False),
    "remove": actions.remove_members,
    "restore": actions.restore_members,
}


@member_page
def people(request: HttpRequest, member: Member) -> HttpResponse:
    members = member.group.members.order_by(Lower("name"), "pk")
    if not member.is_admin:
        page = page_of(request, members.current().exclude(email=""), ROWS_PER_PAGE)
        return render(request, "groups/people.html", {"page": page})

    shown = request.GET.get("show", "")
    members = members.exclude(removed_at=None) if shown == "former" else members.current()
    if shown == "waiting":
        members = members.filter(user=None)
    if words := storable(request.GET.get("q", "")).strip()[:100]:
        members = members.filter(Q(name__icontains=words) | Q(email__icontains=words))
    page = page_of(request, members.exclude(email="").select_related("user"), ROWS_PER_PAGE)
    has_mail = settings.MAIL_IS_SET_UP
    failures = failing_addresses(place.email for place in page)
    context = {
        "page": page,
        "rows": [
            (place, failures.get(place.email), "" if has_mail else _link_to_copy(place, member))
            for place in page
        ],
        "is_awaiting_someone": any(not place.user_id and not place.removed_at for place in page),
        "shown": shown,
        "has_mail": has_mail,
        "join_requests": member.group.join_requests.select_related("user").order_by("pk"),
    }
    return render(request, "groups/roster/roster.html", context)


@admin_page
@require_POST
def change(request: HttpRequest, admin: Member) -> HttpResponse:
    name = request.POST.get("action", "")
    members = list(admin.group.members.filter(pk__in=_ticked(request)))
    if name not in _BULK_ACTIONS or not members:
        messages.error(request, _("Tick some people, and choose what to do."))
    else:
        with refusals_as_messages(request):
            count = _BULK_ACTIONS[name](actor=admin, members=members)
            messages.success(request, _outcome(name, count))
    if not admin.group.members.current().filter(pk=admin.pk).exists():
        return redirect("groups:home")
    return redirect(reverse("groups:people", args=[admin.group.slug], query=request.GET))


@admin_page
def place(request: HttpRequest, admin: Member, pk: int) -> HttpResponse:
    member = get_object_or_404(admin.group.members.current().filter(user=None), pk=pk)
    form = PlaceForm(request.POST or None, initial={"name": member.name, "email": member.email})
    if form.is_valid():
        with refusals_on(form):
            actions.correct_place(actor=admin, member=member, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("groups:people", admin.group.slug)
    link = _link_to_copy(member, admin)
    context = {"form": form, "place": member, "link": link, "days": LIFE.days}
    return render(request, "groups/roster/place.html", context)


@admin_page
def export(request: HttpRequest, admin: Member) -> HttpResponse:
    return csv_download(roster_rows(admin.group), filename=f"{admin.group.slug}-roster.csv")


@admin_page
def log(request: HttpRequest, admin: Member) -> HttpResponse:
    changes = admin.group.roster_changes.select_related("member", "by").order_by("-pk")
    return render(
        request, "groups/roster/log.html", {"page": page_of(request, changes, ROWS_PER_PAGE)}
    )


@admin_page
def join_link(request: HttpRequest, admin: Member) -> HttpResponse:
    if "revoke" in request.POST:
        joining.revoke_join_link(actor=admin)
        messages.success(request, _("The link no longer works."))
        return redirect(request.path)
    form = JoinLinkForm(request.POST or None)
    if form.is_valid():
        joining.open_join_link(actor=admin, **form.cleaned_data)
        return redirect(request.path)
    link = JoinLink.objects.live().filter(group=admin.group).first()
    return render(request, "groups/roster/join_link.html", {"form": form, "link": link})


@admin_page
@require_POST
def answer_requests(request: HttpRequest, admin: Member) -> HttpResponse:
    requests = list(admin.group.join_requests.filter(pk__in=_ticked(request)))
    with refusals_as_messages(request):
        joining.answer_requests(actor=admin, requests=requests, let_in="let_in" in request.POST)
    return redirect("groups:people", admin.group.slug)


@member_page
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            actions.leave_group(actor=member)
            messages.success(request, _("You have left %s.") % member.group)
            return redirect("groups:home")
    return render(request, "groups/leave.html")


def _ticked(request: HttpRequest) -> list[int]:
    return ids_among(*request.POST.getlist("ticked"))


def _link_to_copy(place: Member, admin: Member) -> str:
    is_open = place.email and not place.user_id and not place.removed_at
    return make_link(place, Route.COPIED, copied_by=admin) if is_open else ""


def _outcome(action: str, count: int) -> str:
    if action == "resend" and not settings.MAIL_IS_SET_UP:
        return _("Nothing was sent, since this site has no mail server. Copy the links instead.")
    if action == "resend":
        text = ngettext("%d invitation is on its way.", "%d invitations are on their way.", count)
    elif action == "remove":
        text = ngettext("%d person was removed.", "%d people were removed.", count)
    else:
        text = ngettext("Changed for %d person.", "Changed for %d people.", count)
    return text % count
