from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages, refusals_on

from .. import own_account
from ..forms import AddressForm, PasswordForm, ProfileForm, TokenForm
from ..limits import network_of
from ..models import Ticket
from ..repeats import once_per_form
from ..sessions import count_logins, is_recent, signed_in_user, start_session


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    initial = {"name": user.name, "time_zone": user.time_zone}
    form = ProfileForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            own_account.change_profile(user=user, **form.touched_data)
            messages.success(request, _("Saved."))
            return redirect("account")
    context = {
        "form": form,
        "has_mail": settings.MAIL_IS_SET_UP,
        "places": user.members.current().select_related("group").order_by("group__name"),
        "other_logins": count_logins(user) - 1,
    }
    return render(request, "accounts/account.html", context)


@once_per_form
@never_cache
@login_required
def password(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    can_sign_in_again = user.has_password or settings.MAIL_IS_SET_UP or settings.OIDC_URL
    if can_sign_in_again and not is_recent(request):
        return sign_in_again(request)
    form = PasswordForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            own_account.set_password(user=user, **form.cleaned_data)
            start_session(request, user)
            messages.success(request, _("Your password is set, and your other logins have ended."))
            return redirect("account")
    return render(request, "accounts/password.html", {"form": form})


@once_per_form
@never_cache
@login_required
def address(request: HttpRequest) -> HttpResponse:
    if not is_recent(request):
        return sign_in_again(request)
    user = signed_in_user(request)
    form = AddressForm(request.POST or None, initial={"email": user.unproved_email})
    if user.unproved_email:
        form.fields["email"].label = _("Your mail address")
    if settings.MAIL_IS_SET_UP and form.is_valid():
        email = form.cleaned_data["email"]
        with refusals_on(form):
            own_account.request_new_address(user=user, email=email, network=network_of(request))
            messages.success(request, _("Open the link mailed to %s within 15 minutes.") % email)
            return redirect("account")
    context = {"form": form, "has_mail": settings.MAIL_IS_SET_UP}
    return render(request, "accounts/address.html", context)


@once_per_form
@never_cache
def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    ticket = Ticket.objects.find(Ticket.Purpose.NEW_ADDRESS, token)
    if ticket is None:
        return render(request, "accounts/dead_link.html", status=410)
    if not request.user.is_authenticated:
        text = _(
            "To confirm %s, first sign in with the address that you have used so far. "
            "Or open the link in the browser where you asked for it."
        )
        messages.info(request, text % ticket.email)
        return redirect_to_login(request.path)
    if request.method == "POST":
        with refusals_as_messages(request):
            user = own_account.confirm_new_address(user=signed_in_user(request), ticket=ticket)
            start_session(request, user)
            messages.success(request, _("Your address is now %s.") % user.email)
            return redirect("account")
    return render(request, "accounts/confirm_address.html", {"email": ticket.email})


@login_required
@require_POST
def end_other_logins(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    own_account.end_other_logins(user=user, session_key=request.session.session_key)
    messages.success(request, _("You are signed out everywhere else."))
    return redirect("account")


@never_cache
@login_required
def api_tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form, token = TokenForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            form, token = TokenForm(), own_account.create_api_token(user=user, **form.cleaned_data)
    context = {"form": form, "new_token": token, "tokens": user.api_tokens.order_by("-pk")}
    return render(request, "accounts/tokens.html", context)


@login_required
@require_POST
def revoke_api_token(request: HttpRequest, pk: int) -> HttpResponse:
    own_account.revoke_api_token(user=signed_in_user(request), token_id=pk)
    messages.success(request, _("That token no longer works."))
    return redirect("api_tokens")


def sign_in_again(request: HttpRequest) -> HttpResponse:
    """A login left open on a shared computer must not be enough to take the account."""
    messages.info(request, _("To be sure that it is you, please sign in again first."))
    return redirect_to_login(request.get_full_path())
