"""The mails about an account. The outbox calls each when it is about to go."""

from django.conf import settings
from django.db.models import Q
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from readinggroup.outbox.composers import composer
from readinggroup.outbox.messages import Mail

from .models import Ticket, User


def may_sign_in(email: str, destination: str) -> bool:
    """Sign-up is closed: an address needs an account or an invitation."""
    has_account = User.objects.filter(Q(email=email) | Q(unproved_email=email)).exists()
    return has_account or bool(import_string(settings.IS_INVITED)(email, destination))


@composer("sign_in_code")
def sign_in_code(ticket_id: int) -> Mail | None:
    ticket = Ticket.objects.live().get(pk=ticket_id)
    code = ticket.code if may_sign_in(ticket.email, ticket.destination) else ""
    if change := _change_to(ticket.email):
        # The code would make a second account. It goes too, as anyone can ask for any address.
        context = {
            "code": code,
            "action_url": change.link,
            "action_label": _("Confirm this address"),
        }
        return Mail(_("Confirm this address first"), "accounts/mail/not_confirmed", context)
    if not code:
        return None
    context = {"code": code, "action_url": ticket.link, "action_label": _("Sign in")}
    return Mail(_("Your sign-in code"), "accounts/mail/sign_in", context)


def _change_to(email: str) -> Ticket | None:
    """Someone who is changing to this address may well try to sign in with it."""
    if User.objects.filter(email=email).exists():
        return None
    changes = Ticket.objects.live().filter(purpose=Ticket.Purpose.NEW_ADDRESS, email=email)
    return changes.exclude(user__unproved_email=email).last()


@composer("new_address")
def new_address(ticket_id: int, user_id: int | None = None) -> Mail:
    """`user_id` lets the deletion of an account find this message once its ticket has gone."""
    ticket = Ticket.objects.live().get(pk=ticket_id)
    return Mail(
        _("Confirm your new address"),
        "accounts/mail/new_address",
        {"action_url": ticket.link, "action_label": _("Confirm this address")},
    )


@composer("address_changed")
def address_changed(user_id: int) -> Mail:
    return Mail(
        _("Your address was changed"),
        "accounts/mail/address_changed",
        {"address": User.objects.get(pk=user_id).address},
    )
