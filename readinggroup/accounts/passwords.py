"""New passwords, and what they put an end to."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from .models import Ticket, User


def hash_new_password(password: str) -> str:
    """Hashing is slow on purpose, so call this before opening a transaction."""
    try:
        validate_password(password)
    except ValidationError as refusal:
        raise ValidationError({"password": refusal.messages}) from None
    return make_password(password)


@transaction.atomic
def store_password(*, user: User, password_hash: str) -> None:
    user.password = password_hash
    user.save(update_fields=["password"])
    _end_logins_and_tickets(user)


def _end_logins_and_tickets(user: User) -> None:
    user.sessions.all().delete()
    user.tickets.all().delete()
    if user.email:  # The codes for an unproved address are its owner's.
        Ticket.objects.signing_in(user.email).delete()


class PasswordChangeListener:
    """Django tells its validators of a password that it saves itself, as `changepassword` does."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return ""

    def password_changed(self, password: str, user: User) -> None:
        _end_logins_and_tickets(user)
