"""Inviting people: one paste, and one confirmation."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages, refusals_on

from ..access import admin_page
from ..models import Group, Member
from .choosing import Choices, whose_it_was
from .entries import Roster
from .forms import PasteForm, PreviewForm
from .importing import Plan, import_roster, plan_import
from .reading import read_roster

NAMED_AT_MOST = 20


@admin_page
def invite(request: HttpRequest, admin: Member) -> HttpResponse:
    form = PasteForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            roster = read_roster(form.cleaned_data["text"])
            if roster.people or roster.needs_domain or roster.left_out():
                return _preview(request, admin, PreviewForm.of(form.cleaned_data["text"]), roster)
            form.add_error(None, _("No mail address was found. Give one for each person."))
            context = {"form": form, "skipped": roster.skipped}
            return render(request, "groups/roster/invite.html", context)
    return render(request, "groups/roster/invite.html", {"form": form})


@admin_page
@require_POST
def confirm(request: HttpRequest, admin: Member) -> HttpResponse:
    form = PreviewForm(request.POST)
    with refusals_as_messages(request):
        roster = form.roster()
        if "confirm" not in request.POST or not form.is_previewed:
            return _preview(request, admin, form, roster)
        with refusals_on(form):
            if not form.ticked and form.unticked:
                raise ValidationError(_("Tick at least one person to invite."))
            chosen = roster.as_chosen(ticked=form.ticked, unticked=form.unticked)
            anyway = [each.email for each in chosen.people.values() if each.key in form.anyway]
            _report(request, import_roster(actor=admin, roster=chosen, anyway=anyway), form.ticked)
            return redirect(_next_page(admin.group))
        return _preview(request, admin, form, roster)
    return redirect("groups:invite", admin.group.slug)


def _next_page(group: Group) -> str:
    """A new group goes on to its first reading. Without mail, the links to copy follow that."""
    if group.readings.exists():
        return reverse("groups:people", args=[group.slug])
    query = {} if settings.MAIL_IS_SET_UP else {"then": "links"}
    return reverse("readings:announce", args=[group.slug], query=query)


def _preview(
    request: HttpRequest, admin: Member, form: PreviewForm, roster: Roster
) -> HttpResponse:
    plan = plan_import(admin.group, roster)
    choices = Choices(roster, plan, ticked=form.ticked, unticked=form.unticked, anyway=form.anyway)
    context = {"form": form, "roster": roster, "plan": plan, "choices": choices}
    return render(request, "groups/roster/preview.html", context)


def _outcome(plan: Plan) -> str:
    count = plan.invitations
    if not count:  # As for the second of two clicks.
        return _("They are on the roster, and nobody was invited twice.")
    if settings.MAIL_IS_SET_UP:
        text = ngettext("%d invitation is on its way.", "%d invitations are on their way.", count)
    else:
        text = ngettext("%d person was added.", "%d people were added.", count)
    return text % count


def _report(request: HttpRequest, plan: Plan, ticked: set[str]) -> None:
    if plan.invitations or plan.already_there:
        messages.success(request, _outcome(plan))
    if removed := [member.email for member in plan.removed if member.email in ticked]:
        text = _("Not invited, since they were removed from the group: %s")
        messages.warning(request, text % ", ".join(removed[:NAMED_AT_MOST]))
    for person, holder in list(plan.recognised.items())[:NAMED_AT_MOST]:
        facts = {"address": person.email, "reason": whose_it_was(holder)}
        messages.warning(request, _("%(address)s was not invited. %(reason)s") % facts)
