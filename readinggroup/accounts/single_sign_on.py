"""allauth speaks OpenID Connect. What its answer is worth is decided here."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from .actions import admit_address
from .models import NAME_LENGTH
from .own_account import change_profile
from .sessions import start_session

logger = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        """The provider proves an address, as a mail would. No other tie to it is kept."""
        destination = sociallogin.get_redirect_url(request) or "/"
        proved = [address.email for address in sociallogin.email_addresses if address.verified]
        try:
            if not proved:
                raise ValidationError(
                    _("The provider did not vouch for your address. Sign in another way.")
                )
            user = admit_address(email=proved[0], destination=destination)
        except ValidationError as refusal:
            raise ImmediateHttpResponse(_back(request, refusal.messages[0], destination)) from None
        if not user.name:
            change_profile(user=user, name=sociallogin.user.name)
        start_session(request, user)
        raise ImmediateHttpResponse(HttpResponseRedirect(destination))

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> None:
        sociallogin.user.name = str(data.get("name") or "")[:NAME_LENGTH]

    def on_authentication_error(
        self, request: HttpRequest, provider: object, **details: Any
    ) -> NoReturn:
        raise ImmediateHttpResponse(_failed(request, details["exception"] or details["error"]))


@require_POST
def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        response: HttpResponse = views.login(request, provider_id)
    except OSError as error:  # The provider is out of reach.
        return _failed(request, error)
    return response


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Single sign-on failed: %s", cause)
    return _back(request, _("Single sign-on did not finish. Try again, or sign in another way."))


def _back(request: HttpRequest, message: str, destination: str = "/") -> HttpResponse:
    messages.error(request, message)
    return redirect_to_login(destination)


urlpatterns = [
    path("<slug:provider_id>/", start, name="openid_connect_login"),
    path("<slug:provider_id>/callback/", views.callback, name="openid_connect_callback"),
]
