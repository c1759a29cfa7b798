"""The front page, and the pages that start a site or a group."""

from datetime import timedelta

from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from readinggroup.accounts.models import Ticket, User
from readinggroup.accounts.repeats import once_per_form
from readinggroup.accounts.sessions import signed_in_user, start_session
from readinggroup.forms import refusals_on

from ..access import admin_page
from ..actions import create_group, may_create_groups, require_group_creator
from ..forms import NewGroupForm, NextTermForm, SetUpForm
from ..models import Member
from ..setting_up import set_up_site, site_has_admin

ANSWER_SHOWN_FOR = timedelta(days=30)


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return (
            redirect("sign_in")
            if User.objects.exists()
            else render(request, "groups/new_site.html")
        )
    members = Member.objects.open_to(user).filter(group__archived_at=None).select_related("group")
    # Opening a group accepts its invitation, which is for the person to choose.
    if len(first_two := members[:2]) == 1 and first_two[0].user_id == user.pk:
        return redirect(first_two[0].group)
    return groups(request)


@never_cache
@login_required
def groups(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    places = Member.objects.open_to(user).select_related("group").order_by("group__name")
    context = {
        "places": sorted(places, key=lambda place: place.group.archived_at is not None),
        "join_requests": user.join_requests.select_related("group"),
        "declined_requests": user.declined_requests.filter(
            declined_at__gt=timezone.now() - ANSWER_SHOWN_FOR
        ).select_related("group"),
        "may_create": may_create_groups(user),
    }
    return render(request, "groups/home.html", context)


@once_per_form
@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    ticket = Ticket.objects.find(Ticket.Purpose.SET_UP, token)
    if ticket is None or site_has_admin():
        return render(request, "groups/dead_set_up.html", status=410)
    form = SetUpForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            admin = set_up_site(ticket=ticket, **form.cleaned_data)
            assert admin.user
            start_session(request, admin.user)
            return redirect("groups:invite", admin.group.slug)
    return render(request, "groups/set_up.html", {"form": form})


@once_per_form
@login_required
def create(request: HttpRequest) -> HttpResponse:
    return _create(request, NewGroupForm(request.POST or None), like=None)


@once_per_form
@admin_page
def next_term(request: HttpRequest, admin: Member) -> HttpResponse:
    initial = model_to_dict(admin.group) | {"takes_part": admin.takes_part}
    return _create(request, NextTermForm(request.POST or None, initial=initial), like=admin)


def _create(request: HttpRequest, form: NewGroupForm, *, like: Member | None) -> HttpResponse:
    user = signed_in_user(request)
    require_group_creator(user)
    if form.is_valid():
        with refusals_on(form):
            admin = create_group(user=user, like=like, **form.cleaned_data)
            return redirect("groups:invite", admin.group.slug)
    return render(request, "groups/create.html", {"form": form})
