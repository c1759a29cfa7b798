from django.http import HttpRequest
from ninja.security import HttpBearer

from .models import User, digest_of


class ApiRequest(HttpRequest):
    """A request that `TokenAuth` has let through."""

    auth: User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        # Raw, since every call asks it and the ORM takes longer to write it than to run it.
        users = User.objects.raw(
            "SELECT u.* FROM accounts_user u JOIN accounts_apitoken t ON t.user_id = u.id "
            "WHERE t.digest = %s",
            [digest_of(token)],
        )
        return next(iter(users), None)
