"""The link with which a new site gets its admin and first group."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import (
    HOST_TICKET_LIFE,
    prove_address,
    spend_ticket,
)
from readinggroup.accounts.models import Ticket, User
from readinggroup.accounts.passwords import hash_new_password, store_password

from .actions import found_group
from .models import Member


def site_has_admin() -> bool:
    return User.objects.filter(is_site_admin=True).exists()


def make_set_up_link() -> str | None:
    if site_has_admin():
        return None
    expires_at = timezone.now() + HOST_TICKET_LIFE
    return Ticket.objects.create(purpose=Ticket.Purpose.SET_UP, expires_at=expires_at).link


def set_up_site(
    *, ticket: Ticket, own_name: str, email: str, password: str, **group: Any
) -> Member:
    """Only the host sees the link, so the address typed with it counts as proved."""
    password_hash = hash_new_password(password)
    with transaction.atomic():
        spend_ticket(ticket)
        Ticket.objects.filter(purpose=Ticket.Purpose.SET_UP).delete()
        if site_has_admin():
            raise ValidationError(_("This site has been set up already. Sign in instead."))
        user = prove_address(email)
        user.name, user.is_site_admin = own_name, True
        user.save(update_fields=["name", "is_site_admin"])
        store_password(user=user, password_hash=password_hash)
        return found_group(admin=user, **group)
