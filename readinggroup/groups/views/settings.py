from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from readinggroup.accounts.sessions import signed_in_user
from readinggroup.forms import refusals_on

from ..access import admin_page
from ..actions import change_group, may_create_groups, set_archived
from ..forms import SettingsForm
from ..models import Member


@admin_page
def tab(request: HttpRequest, admin: Member, form_class: type[SettingsForm]) -> HttpResponse:
    form = form_class(request.POST or None, group=admin.group)
    if form.is_valid():
        with refusals_on(form):
            change_group(actor=admin, **form.touched_data)
            messages.success(request, _("Saved."))
            return redirect(request.path)
    return render(request, form.page, {"form": form})


@admin_page
def end_of_term(request: HttpRequest, admin: Member) -> HttpResponse:
    if request.method == "POST":
        set_archived(actor=admin, archived="archive" in request.POST)
        return redirect(request.path)
    context = {"may_create": may_create_groups(signed_in_user(request))}
    return render(request, "groups/settings/end_of_term.html", context)
