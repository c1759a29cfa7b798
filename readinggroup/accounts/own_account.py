"""The actions by which people change their own account."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.outbox.actions import queue

from . import limits, mails
from .actions import (
    MAILED_TICKET_LIFE,
    clean_address,
    prove_address,
    spend_ticket,
)
from .models import ApiToken, Ticket, User, digest_of
from .passwords import hash_new_password, store_password

MOST_TOKENS = 200
NOTICE_LIFE = timedelta(days=7)


@transaction.atomic
def change_profile(*, user: User, name: str, time_zone: str) -> None:
    name = " ".join(name.split())
    is_renamed = name != user.name
    user.name, user.time_zone = name, time_zone
    user.clean_fields(exclude=["password"])
    user.save(update_fields=["name", "time_zone"])
    if name and is_renamed:
        user.members.current().update(name=name)


def set_password(*, user: User, password: str) -> None:
    """Ends every login, the caller's too, and every code and link that would start one."""
    store_password(user=user, password_hash=hash_new_password(password))


def end_other_logins(*, user: User, session_key: str | None) -> None:
    user.sessions.exclude(pk=session_key).delete()


def request_new_address(*, user: User, email: str, network: str) -> None:
    """Whether the address is already someone's is told only to whoever opens its mail."""
    email = clean_address(email)
    if email == user.email:
        raise ValidationError({"email": _("That is your address already.")})
    limits.MAILS.spend(email=user.address, network=network)
    with transaction.atomic():
        user.tickets.all().delete()
        ticket = user.tickets.create(
            purpose=Ticket.Purpose.NEW_ADDRESS,
            email=email,
            expires_at=timezone.now() + MAILED_TICKET_LIFE,
        )
        queue(
            key=f"new-address:{ticket.pk}",
            to=email,
            composer=mails.new_address,
            expires_at=ticket.expires_at,
            ticket_id=ticket.pk,
        )


@transaction.atomic
def confirm_new_address(*, user: User, ticket: Ticket) -> User:
    """Returns the account that now has the address.

    Only the account that asked may confirm, or a stranger's click would give it their address.
    """
    if ticket.user_id != user.pk:
        raise ValidationError(_("This link is for another account. Sign in to that one first."))
    if user.email is None:
        user.unproved_email = ticket.email
        user.save(update_fields=["unproved_email"])
    elif User.objects.filter(email=ticket.email).exists():
        raise ValidationError(_("%s has an account of its own. Sign in to that.") % ticket.email)
    else:
        prove_address(user.email)  # Or places that wait under the old address would be left behind.
        Ticket.objects.filter(email=user.email).delete()
        queue(
            key=f"address-changed:{ticket.pk}",
            to=user.email,
            composer=mails.address_changed,
            expires_at=timezone.now() + NOTICE_LIFE,
            user_id=user.pk,
        )
        user.email = ticket.email
        user.save(update_fields=["email"])
    spend_ticket(ticket)
    return prove_address(ticket.email, former=user)


def create_api_token(*, user: User, name: str) -> str:
    """Returns the token, of which only a hash is kept."""
    if user.api_tokens.count() >= MOST_TOKENS:
        raise ValidationError(_("An account can have %d tokens. Revoke one first.") % MOST_TOKENS)
    token = f"rg_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, digest=digest_of(token))
    return token


def revoke_api_token(*, user: User, token_id: int) -> None:
    ApiToken.objects.filter(user=user, pk=token_id).delete()
