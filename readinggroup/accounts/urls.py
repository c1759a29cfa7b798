from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from .views import account, sign_in

urlpatterns: list[URLPattern | URLResolver] = [
    path("sign-in/", sign_in.sign_in, name="sign_in"),
    path("sign-in/code/", sign_in.sign_in_code, name="sign_in_code"),
    path("sign-in/link/<str:token>/", sign_in.sign_in_link, name="sign_in_link"),
    path("sign-out/", sign_in.sign_out, name="sign_out"),
    path("account/", account.account, name="account"),
    path("account/password/", account.password, name="set_password"),
    path("account/address/", account.address, name="change_address"),
    path("account/address/<str:token>/", account.confirm_address, name="confirm_address"),
    path("account/end-other-logins/", account.end_other_logins, name="end_other_logins"),
    path("account/tokens/", account.api_tokens, name="api_tokens"),
    path("account/tokens/<id:pk>/revoke/", account.revoke_api_token, name="revoke_api_token"),
]
if settings.OIDC_URL:
    urlpatterns.append(path("sign-in/", include("readinggroup.accounts.single_sign_on")))
