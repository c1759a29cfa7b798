"""The session engine, and the starting and ending of logins."""

import time
from typing import Any, cast

from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends import db
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from .models import Session, User

RECENT_SECONDS = 60 * 60

# Every page asks this, and the ORM takes longer to write it than the database to answer it.
_USER_OF_SESSION = (
    "SELECT u.* FROM accounts_user u JOIN accounts_session s ON s.user_id = u.id "
    "WHERE s.session_key = %s AND s.expire_date > %s"
)


class SessionStore(db.SessionStore):
    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Session:
        session = cast(Session, super().create_model_instance(data))
        session.user_id = data.get(auth.SESSION_KEY)
        return session

    def _validate_session_key(self, key: str | None) -> bool:
        return key is not None and len(key) >= 8 and key.isalnum()


class UserMiddleware(MiddlewareMixin):
    """Sets `request.user` with one query, and without decoding the session.

    Django's own also compares a hash of the password. Here a new password deletes the sessions.
    """

    def process_request(self, request: HttpRequest) -> None:
        request.user = cast(User, SimpleLazyObject(lambda: _user_of(request)))


def _user_of(request: HttpRequest) -> User | AnonymousUser:
    request.session.accessed = True  # So that the response varies by cookie.
    if key := request.session.session_key:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        for user in User.objects.raw(_USER_OF_SESSION, [key, now]):
            return user
    return AnonymousUser()


def signed_in_user(request: HttpRequest) -> User:
    """The user of a view that is under `login_required`."""
    return cast(User, request.user)


def start_session(request: HttpRequest, user: User) -> None:
    auth.login(request, user)
    request.session.pop("awaiting_code", None)
    request.session["signed_in_at"] = time.time()


def is_recent(request: HttpRequest) -> bool:
    signed_in_at: float = request.session.get("signed_in_at", 0)
    return time.time() - signed_in_at < RECENT_SECONDS
