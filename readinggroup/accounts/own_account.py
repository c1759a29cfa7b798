"""The actions by which people change their own account."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from readinggroup.outbox.actions import queue

from . import limits, mails
from .actions import (
    MAILED_TICKET_LIFE,
    claim_account,
    clean_address,
    spend_ticket,
)
from .models import ApiToken, Ticket, User, digest_of, new_key
from .passwords import hash_new_password, store_password

MOST_TOKENS = 200
NOTICE_LIFE = timedelta(days=7)


@transaction.atomic
def change_profile(*, user: User, name: str | None = None, time_zone: str | None = None) -> None:
    """What is not given stays as it is."""
    changes = {"name": name and " ".join(name.split()), "time_zone": time_zone}
    changed = [field for field, new in changes.items() if new not in (None, getattr(user, field))]
    for field in changed:
        setattr(user, field, changes[field])
    user.clean_fields(exclude=["password"])
    user.save(update_fields=changed)
    if user.name and "name" in changed:
        user.members.current().update(name=user.name)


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
            user_id=user.pk,
        )


@transaction.atomic
def confirm_new_address(*, user: User, ticket: Ticket) -> User:
    """Returns the account that now has the address.

    Only the account that asked may confirm, or a stranger's click would give it their address.
    """
    if ticket.user_id != user.pk:
        raise ValidationError(_("This link is for another account. Sign in to that one first."))
    spend_ticket(ticket)
    old = user.email
    if old is None:
        user.unproved_email = ticket.email
        user.save(update_fields=["unproved_email"])
    elif old != ticket.email:
        _replace_address(user, ticket)
    return claim_account(ticket.email, former=user, giving_up=old)


def _replace_address(user: User, ticket: Ticket) -> None:
    if User.objects.filter(email=ticket.email).exists():
        raise ValidationError(_("%s has an account of its own. Sign in to that.") % ticket.email)
    Ticket.objects.signing_in(user.address).delete()
    queue(
        key=f"address-changed:{ticket.pk}",
        to=user.address,
        composer=mails.address_changed,
        expires_at=timezone.now() + NOTICE_LIFE,
        user_id=user.pk,
    )
    user.earlier_addresses.filter(email=ticket.email).delete()
    user.earlier_addresses.create(email=user.address)
    user.email = ticket.email
    user.save(update_fields=["email"])


@transaction.atomic
def create_api_token(*, user: User, name: str, form_key: str = "") -> str:
    """Returns the token, of which only a hash is kept. The same form gets the same token again."""
    form_key = form_key or new_key()
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # A second click waits.
    for earlier in user.api_tokens.filter(name=name):
        if digest_of(token := _token_for(earlier, form_key)) == earlier.digest:
            return token
    if user.api_tokens.count() >= MOST_TOKENS:
        raise ValidationError(_("An account can have %d tokens. Revoke one first.") % MOST_TOKENS)
    row = user.api_tokens.create(name=name, digest=new_key())
    row.digest = digest_of(token := _token_for(row, form_key))
    row.save(update_fields=["digest"])
    return token


def _token_for(row: ApiToken, form_key: str) -> str:
    """Only the form holds its key. With the row's id, sending it again revives no revoked token."""
    return "rg_" + salted_hmac("API token", f"{row.pk} {form_key}", algorithm="sha256").hexdigest()


def revoke_api_token(*, user: User, token_id: int) -> None:
    ApiToken.objects.filter(user=user, pk=token_id).delete()
