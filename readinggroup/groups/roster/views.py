"""The People page, and what admins do from it."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.addresses import ids_among
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.outbox.actions import failing_addresses
from readinggroup.paging import page_of
from readinggroup.spreadsheets import csv_download
from readinggroup.text import storable

from .. import join_links, joining
from ..access import admin_page, member_page
from ..forms import JoinLinkForm
from ..invitation_links import LIFE, Route, make_link
from ..models import Group, Member
from . import actions
from .bulk import BULK_ACTIONS
from .exporting import roster_rows
from .forms import PlaceForm
from .stepping_down import farewell, kind_to_repeats

ROWS_PER_PAGE = 50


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
    members = members.exclude(email="")
    page = page_of(request, members.select_related("user"), ROWS_PER_PAGE)
    has_mail = settings.MAIL_IS_SET_UP
    failures = failing_addresses(place.email for place in page)
    context = {
        "page": page,
        "rows": [
            (place, failures.get(place.email), "" if has_mail else _link_to_copy(place, member))
            for place in page
        ],
        "is_awaiting_someone": any(_can_be_invited(place, member) for place in page),
        # "All" names each of them, so it means those who were counted, however often it is sent.
        "matching": list(members.order_by().values_list("pk", flat=True)),
        "shown": shown,
        "can_change": not (shown == "former" and member.group.archived_at),
        "has_mail": has_mail,
        "expired_if_invited_by": timezone.now() - LIFE,
        "join_requests": member.group.join_requests.select_related("user").order_by("pk"),
    }
    return render(request, "groups/roster/roster.html", context)


def _steps_down(request: HttpRequest, member: Member) -> bool:
    action = "remove" if member.removed_at else "unmake_admin"
    return request.POST.get("action") == action and member.pk in _ticked(request)


@kind_to_repeats(_steps_down)
@admin_page
@require_POST
def change(request: HttpRequest, admin: Member) -> HttpResponse:
    name = request.POST.get("action", "")
    members = list(admin.group.members.in_bulk(set(_ticked(request))).values())
    if name not in BULK_ACTIONS or not members:
        messages.error(request, _("Tick some people, and choose what to do."))
    else:
        with refusals_as_messages(request):
            count = BULK_ACTIONS[name].run(actor=admin, members=members)
            if name == "resend" and not settings.MAIL_IS_SET_UP:
                outcome = _(
                    "Nothing was sent, since this site has no mail server. Copy the links instead."
                )
            else:
                outcome = BULK_ACTIONS[name].report(count)
            admin.refresh_from_db()
            if admin.is_admin or len(members) > 1:
                messages.success(request, outcome)
            if not admin.is_admin:
                return farewell(request, admin)
    return redirect(reverse("groups:people", args=[admin.group.slug], query=request.GET))


@admin_page
def place(request: HttpRequest, admin: Member, pk: int) -> HttpResponse:
    member = get_object_or_404(admin.group.members.exclude(email=""), pk=pk)
    if member.removed_at or member.user_id:
        joined = _("%s has joined, and keeps their own name and address.")
        gone = _("%s is no longer in the group.")
        messages.info(request, (gone if member.removed_at else joined) % member)
        return redirect("groups:people", admin.group.slug)
    form = PlaceForm(request.POST or None, initial={"name": member.name, "email": member.email})
    if form.is_valid():
        with refusals_on(form):
            actions.correct_place(
                actor=admin, member=member, **{**form.initial, **form.touched_data}
            )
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
    seen = request.POST.get("seen")
    if "revoke" in request.POST:
        with refusals_as_messages(request):
            join_links.revoke_join_link(actor=admin, seen=seen)
            messages.success(request, _("The link no longer works."))
        return redirect(request.path)
    form = JoinLinkForm(request.POST or None)
    if form.is_valid():
        with refusals_as_messages(request):
            join_links.open_join_link(actor=admin, seen=seen, **form.cleaned_data)
        return redirect(request.path)
    link = join_links.live_link(admin.group)
    return render(request, "groups/roster/join_link.html", {"form": form, "link": link})


@admin_page
@require_POST
def answer_requests(request: HttpRequest, admin: Member) -> HttpResponse:
    ticked, let_in = _ticked(request), "let_in" in request.POST
    requests = list(admin.group.join_requests.filter(pk__in=ticked))
    with refusals_as_messages(request):
        joining.answer_requests(actor=admin, requests=requests, let_in=let_in)
        # An answered request is gone, so the page says whose each one was.
        users = ids_among(*(request.POST.get(f"user-{pk}", "") for pk in ticked))
        users += [each.user_id for each in requests]
        _report_answers(request, admin.group, users, let_in=let_in)
    return redirect("groups:people", admin.group.slug)


def _report_answers(request: HttpRequest, group: Group, users: list[int], *, let_in: bool) -> None:
    """Says where they stand, which another admin may have decided first."""
    answers = group.declined_requests.filter(user__in=users).select_related("user")
    inside = ", ".join(map(str, group.members.current().filter(user__in=users)))
    declined = ", ".join(str(answer.user) for answer in answers)
    if inside and let_in:
        messages.success(request, _("Let in: %s.") % inside)
    elif inside:
        text = _("Not declined, since an admin had let them in: %s. You can remove them below.")
        messages.warning(request, text % inside)
    if declined and let_in:
        text = _("Not let in, since an admin had declined them: %s. You can invite them.")
        messages.warning(request, text % declined)
    elif declined:
        messages.success(request, _("Declined: %s.") % declined)
    if not (inside or declined):
        messages.info(request, _("Nobody who was ticked is waiting for an answer."))


@kind_to_repeats(lambda request, member: member.removed_at is not None)
@member_page
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            actions.leave_group(actor=member)
            member.refresh_from_db()
            return farewell(request, member)
    return render(request, "groups/leave.html")


def _ticked(request: HttpRequest) -> list[int]:
    return ids_among(*",".join(request.POST.getlist("ticked")).split(","))


def _link_to_copy(place: Member, admin: Member) -> str:
    return make_link(place, Route.COPIED, copied_by=admin) if _can_be_invited(place, admin) else ""


def _can_be_invited(member: Member, admin: Member) -> bool:
    return not (member.user_id or member.removed_at or admin.group.archived_at)
