from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.addresses import ids_among
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import admin_page, member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.shortcuts import get_unless_deleted, report
from readinggroup.times import day, moment
from readings import actions
from readings.actions import Caller
from readings.actions.readings import require_leader
from readings.forms.readings import CancelForm, ReadingForm, is_for_empty_date
from readings.models import Reading, may_add_readings

from .finding import find_own_reading, find_reading, papers_named


@member_page
def announce(request: HttpRequest, member: Member) -> HttpResponse:
    wants_new = request.method == "POST" or "new" in request.GET
    if not wants_new and (planned := actions.next_to_announce(member)):
        return redirect(
            reverse("readings:edit", args=[member.group.slug, planned.pk], query=request.GET)
        )
    if not may_add_readings(member):
        raise PermissionDenied(_("In this group, only admins add readings."))
    return _reading_form(request, member, actions.usual_reading(member.group))


@member_page
def edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    if is_for_empty_date(request.POST, reading) and _has_lost_the_date(request, member, reading):
        return _reading_form(request, member, actions.usual_reading(member.group, reading.day))
    if not reading.may_be_taken_by(member):
        require_leader(member, reading)
    return _reading_form(request, member, reading)


def _has_lost_the_date(request: HttpRequest, member: Member, reading: Reading) -> bool:
    """Then what they typed is a reading of its own, for a time that is taken."""
    if not member.is_admin:
        return not (reading.is_run_by(member) or reading.may_be_taken_by(member))
    sent = request.POST
    is_taken = reading.leader_id not in {
        None,
        member.pk,
        *ids_among(*sent.getlist("initial-leader")),
    }
    names_subject = request.FILES or any(map(sent.get, ["kept", "papers", "title", "speaker"]))
    return is_taken and reading.has_subject and bool(names_subject)


def _reading_form(request: HttpRequest, member: Member, reading: Reading) -> HttpResponse:
    form = ReadingForm(
        request.POST or None,
        request.FILES or None,
        member=member,
        reading=reading,
        offered=papers_named(member, request.GET.get("paper", "")),
    )
    links_follow = request.GET.get("then") == "links"
    context = {"form": form, "reading": reading, "links_follow": links_follow}
    if form.is_valid():
        with refusals_on(form):
            try:
                saved = _save(request, member, form)
            except actions.DoubtError as question:
                context["doubt"] = question.message
            else:
                report(request, _outcome(reading, saved), saved.warnings)
                if "announce" in request.POST and saved.is_coming:
                    _warn_of_short_notice(request, saved)
                people = reverse("groups:people", args=[member.group.slug])
                return redirect(people if links_follow else saved)
    return render(request, "readings/reading_form.html", context)


def _save(request: HttpRequest, member: Member, form: ReadingForm) -> Reading:
    existing = form.reading if form.reading.pk else None
    details = form.details()
    caller = Caller.CONFIRMED if form.cleaned_data["is_confirmed"] else Caller.PAGE
    if "announce" in request.POST:
        return actions.announce_reading(actor=member, reading=existing, caller=caller, **details)
    if existing:
        return actions.change_reading(actor=member, reading=existing, caller=caller, **details)
    return actions.plan_reading(actor=member, caller=caller, **details)


def _warn_of_short_notice(request: HttpRequest, reading: Reading) -> None:
    now, notice = timezone.now(), reading.group.reminder_notice
    deadlines = sorted({reading.due(step) for step in reading.expected_steps})
    for due in deadlines:
        if now <= due < now + notice and settings.MAIL_IS_SET_UP:
            warning = _(
                "The deadline on %(when)s is too near to get a reminder of its own. "
                "The announcement stands in for it."
            )
            messages.warning(request, warning % {"when": moment(due)})


def _outcome(before: Reading, saved: Reading) -> str:
    """What has become of the reading, and who has been told."""
    saved.refresh_from_db(fields=["announce_at"])
    if saved.announce_at:
        return _("Saved. It will announce itself on %(when)s.") % {
            "when": moment(saved.announce_at)
        }
    if saved.is_planned:
        return _("Saved as planned. It has not been announced.")
    if saved.is_announced and not saved.is_coming:
        return _("Recorded. As the date is past, nobody was mailed.")
    if saved.is_announced and saved.announcement_owed:
        return _("Saved. The announcement will be mailed once the paper’s title is known.")
    if saved.notices == before.notices:
        return _("Saved.")
    is_new = saved.is_announced and not before.announced_at
    if is_new and not settings.MAIL_IS_SET_UP:
        return _("Announced, but no mail was sent: this site has no mail server yet.")
    if not settings.MAIL_IS_SET_UP:
        return _("Saved, but no mail was sent: this site has no mail server yet.")
    if is_new:
        return _("Announced. The mail is on its way.")
    return _("Saved. A mail is on its way to the group.")


@member_page
def cancel(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_own_reading(member, pk)
    form = CancelForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            reason = form.cleaned_data["cancel_reason"]
            saved = actions.cancel_reading(actor=member, reading=reading, reason=reason)
            messages.success(request, _outcome(reading, saved))
            return redirect("readings:schedule", member.group.slug)
    return render(request, "readings/cancel.html", {"form": form, "reading": reading})


@member_page
@require_POST
def restore(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    with refusals_as_messages(request):
        saved = actions.restore_reading(actor=member, reading=reading)
        report(request, _outcome(reading, saved), saved.warnings)
    return redirect(reading)


@admin_page
@require_POST
def delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = get_unless_deleted(Reading.objects.visible_to(Viewer.of(member)), pk=pk)
    with refusals_as_messages(request):
        if reading:
            actions.delete_reading(actor=member, reading=reading)
        messages.success(request, _("That date is off the schedule."))
    return redirect("readings:schedule", member.group.slug)


@member_page
@require_POST
def take(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    with refusals_as_messages(request):
        actions.take_reading(actor=member, reading=reading)
        messages.success(request, _("You lead on %(day)s.") % {"day": day(reading.meets_at)})
    return redirect("readings:schedule", member.group.slug)


@member_page
@require_POST
def step_down(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = find_reading(member, pk)
    with refusals_as_messages(request):
        saved = actions.give_up_reading(actor=member, reading=reading)
        report(request, _("%(day)s is open again.") % {"day": day(saved.meets_at)}, saved.warnings)
    return redirect("readings:schedule", member.group.slug)
