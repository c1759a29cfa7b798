"""Inviting people: one paste, and one confirmation."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages, refusals_on

from ..access import admin_page
from ..models import Member
from .entries import Roster
from .forms import PasteForm, PreviewForm
from .importing import import_roster, plan_import
from .reading import read_roster


@admin_page
def invite(request: HttpRequest, admin: Member) -> HttpResponse:
    form = PasteForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            roster = read_roster(form.cleaned_data["text"])
            if roster.people or roster.needs_domain:
                return _preview(request, admin, PreviewForm.of(form.cleaned_data["text"]), roster)
            form.add_error(None, _("No mail address was found. Give one for each person."))
            return render(request, "groups/roster/invite.html", {"form": form, "roster": roster})
    return render(request, "groups/roster/invite.html", {"form": form})


@admin_page
@require_POST
def confirm(request: HttpRequest, admin: Member) -> HttpResponse:
    form = PreviewForm(request.POST)
    with refusals_as_messages(request):
        roster = form.roster()
        if "confirm" not in request.POST or not form.is_valid():
            return _preview(request, admin, form, roster)
        _report(request, import_roster(actor=admin, roster=roster).invitations)
        # Without mail there are links to copy first, and the roster has them.
        is_ready = settings.MAIL_IS_SET_UP and not admin.group.readings.exists()
        return redirect("readings:announce" if is_ready else "groups:people", admin.group.slug)
    return redirect("groups:invite", admin.group.slug)


def _preview(
    request: HttpRequest, admin: Member, form: PreviewForm, roster: Roster
) -> HttpResponse:
    context = {"form": form, "roster": roster, "plan": plan_import(admin.group, roster)}
    return render(request, "groups/roster/preview.html", context)


def _report(request: HttpRequest, count: int) -> None:
    if settings.MAIL_IS_SET_UP:
        text = ngettext("%d invitation is on its way.", "%d invitations are on their way.", count)
    else:
        text = ngettext("%d person was added.", "%d people were added.", count)
    messages.success(request, text % count)
