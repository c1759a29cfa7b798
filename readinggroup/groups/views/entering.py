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
from readinggroup.accounts.sessions import start_session
from readinggroup.forms import refusals_as_messages, refusals_on

from .. import invitations, joining
from ..forms import CopiedInvitationForm, JoinForm, MailedInvitationForm, SignUpToJoinForm
from ..invitation_links import Route, opens
from ..models import JoinLink, Member


@never_cache
def invitation(request: HttpRequest, pk: int, token: str, route: Route) -> HttpResponse:
    place = Member.objects.select_related("group", "user").filter(pk=pk).first()
    user = request.user
    if place and place.user == user and not place.removed_at and not opens(token, place, route):
        return redirect(place.group)  # People keep their invitation as a bookmark.
    if place is None or not opens(token, place, route):
        return render(request, "groups/dead_invitation.html", status=410)
    if route == Route.COPIED and isinstance(user, User):
        return _take_place(request, place, token, user)

    is_mailed = route == Route.MAILED
    form_class = MailedInvitationForm if is_mailed else CopiedInvitationForm
    accept = (
        invitations.accept_mailed_invitation if is_mailed else invitations.sign_up_by_copied_link
    )
    form = form_class(
        request.POST or None, initial={"name": place.name if place.has_own_name else ""}
    )
    if form.is_valid():
        with refusals_on(form):
            start_session(request, accept(place=place, token=token, **form.cleaned_data))
            return redirect(place.group)
    context = {"form": form, "place": place, "is_mailed": is_mailed}
    return render(request, "groups/invitation.html", context)


def _take_place(request: HttpRequest, place: Member, token: str, user: User) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            invitations.take_place_by_copied_link(place=place, token=token, user=user)
            return redirect(place.group)
    return render(request, "groups/take_place.html", {"place": place})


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
    is_waiting = user.join_requests.filter(group=link.group).exists()
    return render(
        request, "groups/join.html", {"form": form, "link": link, "is_waiting": is_waiting}
    )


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
