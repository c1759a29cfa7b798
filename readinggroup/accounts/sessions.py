"""The session engine, and the starting and ending of logins."""

import time
from typing import Any, cast

from django.contrib import auth
from django.contrib.sessions.backends import db
from django.http import HttpRequest
from django.utils import timezone

from .models import Session, User

RECENT_SECONDS = 60 * 60


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # A cookie can hold a NUL, which PostgreSQL refuses even in a query.
        super().__init__(session_key if session_key and session_key.isalnum() else None)

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Session:
        session = cast(Session, super().create_model_instance(data))
        session.user_id = data.get(auth.SESSION_KEY)
        return session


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


def count_logins(user: User) -> int:
    """A row that was signed with an earlier secret key stays until it expires, but is no login."""
    rows = user.sessions.filter(expire_date__gt=timezone.now())
    sessions = map(SessionStore().decode, rows.values_list("session_data", flat=True))
    return sum(each.get(auth.HASH_SESSION_KEY) == user.get_session_auth_hash() for each in sessions)
