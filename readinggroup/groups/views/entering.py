"""The pages that invitations and join links open. Opening one changes nothing."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from readinggroup.accounts.limits import network_of
from readinggroup.accounts.models import User
from readinggroup.accounts.repeats import go_on_if_signed_in, once_per_form
from readinggroup.accounts.sessions import start_session
from readinggroup.forms import refusals_as_messages, refusals_on

from .. import invitations, joining
from ..forms import CopiedInvitationForm, JoinForm, MailedInvitationForm, SignUpToJoinForm
from ..invitation_links import Route, has_account, opens
from ..models import JoinLink, Member


@once_per_form
@go_on_if_signed_in
@never_cache
def invitation(request: HttpRequest, pk: int, token: str, route: Route) -> HttpResponse:
    member = Member.objects.select_related("group", "user").filter(pk=pk).first()
    user = request.user if isinstance(request.user, User) else None
    if member is None or not opens(token, member, route):
        return _used_invitation(request, member, user)
    is_mailed = route == Route.MAILED
    if is_mailed and has_account(member):
        return _sign_in_to_join(request, member)
    if is_mailed and user and (user == member.user or user.address == member.email):
        user = None  # Their account only names the address, and the form proves it.

    form_class = MailedInvitationForm if is_mailed else CopiedInvitationForm
    accept = (
        invitations.accept_mailed_invitation if is_mailed else invitations.sign_up_by_copied_link
    )
    form = form_class(initial={"name": member.name if member.has_own_name else ""})
    if request.method == "POST" and user and ("with_account" in request.POST or not is_mailed):
        with refusals_as_messages(request):
            invitations.join_with_account(member=member, token=token, route=route, user=user)
            return redirect(member.group)
    elif request.method == "POST" and (form := form_class(request.POST)).is_valid():
        with refusals_on(form):
            start_session(request, accept(member=member, token=token, **form.cleaned_data))
            return redirect(member.group)
    context = {"form": form, "member": member, "is_mailed": is_mailed, "offers_account": bool(user)}
    return render(request, "groups/invitation.html", context)


def _used_invitation(
    request: HttpRequest, member: Member | None, user: User | None
) -> HttpResponse:
    """People keep their invitation as a bookmark."""
    was_theirs = member and user and Member.objects.ever_of(user).contains(member)
    if member and was_theirs and member.group.members.current().filter(user=user).exists():
        return redirect(member.group)
    return render(request, "groups/dead_invitation.html", status=410)


def _sign_in_to_join(request: HttpRequest, member: Member) -> HttpResponse:
    if getattr(request.user, "email", None) == member.email:
        return redirect(member.group)
    facts = {"group": member.group, "address": member.email}
    messages.info(request, _("To join %(group)s, sign in as %(address)s.") % facts)
    return redirect_to_login(member.group.get_absolute_url())


@once_per_form
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    link = JoinLink.objects.live().select_related("group").filter(key=key).first()
    if link is None:
        return render(request, "groups/dead_invitation.html", status=410)
    user = request.user
    if not isinstance(user, User):
        return _sign_up_to_join(request, link)
    if Member.objects.open_to(user).filter(group=link.group).exists():
        return redirect(link.group)
    form = JoinForm(request.POST or None, initial={"name": user.name})
    if form.is_valid():
        with refusals_on(form):
            joining.ask_to_join(link=link, user=user, **form.cleaned_data)
            return redirect(link)
    context = {
        "form": form,
        "link": link,
        "is_waiting": user.join_requests.filter(group=link.group).exists(),
        "was_declined": user.declined_requests.filter(group=link.group).exists(),
    }
    return render(request, "groups/join.html", context)


def _sign_up_to_join(request: HttpRequest, link: JoinLink) -> HttpResponse:
    if settings.MAIL_IS_SET_UP or settings.OIDC_URL:
        messages.info(
            request, _("To join %s, first sign in. You need no account yet.") % link.group
        )
        return redirect_to_login(link.get_absolute_url())
    form = SignUpToJoinForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            network = network_of(request)
            user = joining.sign_up_by_join_link(link=link, network=network, **form.cleaned_data)
            start_session(request, user)
            return redirect(link)
    return render(request, "groups/join.html", {"form": form, "link": link})
