import hashlib
import secrets
from typing import Self

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.sessions.base_session import AbstractBaseSession
from django.core.signing import BadSignature, Signer
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from readinggroup.addresses import absolute
from readinggroup.zones import validate_zone

NAME_LENGTH = 150
CODE_DIGITS = 8

_ticket_signer = Signer(salt="ticket", sep=".")


def new_key() -> str:
    return secrets.token_urlsafe(24)


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


class User(AbstractBaseUser):
    # Only ever a proved address, so that no look-up by address can find an impostor.
    email = models.EmailField(_("address"), unique=True, null=True, blank=True)
    # What an account made from a copied link signs in with. It gives nothing, and bars nobody.
    unproved_email = models.EmailField(blank=True, db_index=True)
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    time_zone = models.CharField(
        _("time zone"), max_length=64, blank=True, validators=[validate_zone]
    )
    is_site_admin = models.BooleanField(default=False)
    calendar_key = models.CharField(max_length=32, unique=True, default=new_key)

    USERNAME_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(email__isnull=False, unproved_email="")
                | (Q(email__isnull=True) & ~Q(unproved_email="")),
                name="address_is_proved_or_not",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.address

    @property
    def address(self) -> str:
        return self.email or self.unproved_email

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()

    @property
    def earlier_emails(self) -> list[str]:
        return list(self.earlier_addresses.values_list("email", flat=True))


class EarlierAddress(models.Model):
    """A proved address that its owner gave up. Deleting the account must still find its traces."""

    user = models.ForeignKey(User, models.CASCADE, related_name="earlier_addresses")
    email = models.EmailField()
    given_up_at = models.DateTimeField(default=timezone.now)


class Session(AbstractBaseSession):
    """Django's session, which also names its user, so that their logins can be found."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sessions")


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class TicketQuerySet(models.QuerySet["Ticket"]):
    def live(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def signing_in(self, email: str) -> Self:
        return self.filter(purpose=Ticket.Purpose.SIGN_IN, email=email)

    def find(self, purpose: "Ticket.Purpose", token: str) -> "Ticket | None":
        try:
            seed = _ticket_signer.unsign(token)
        except BadSignature:
            return None
        return self.live().filter(purpose=purpose, seed=seed).first()


class Ticket(models.Model):
    """A link that works once. Its token and code need the site's secret as well as this row."""

    class Purpose(models.TextChoices):
        """Each value is the name of the page that the link opens."""

        SIGN_IN = "sign_in_link"
        NEW_ADDRESS = "confirm_address"
        SET_UP = "groups:set_up"

    purpose = models.CharField(max_length=16, choices=Purpose)
    seed = models.CharField(max_length=32, unique=True, default=new_key)
    email = models.EmailField(blank=True, db_index=True)
    # Who asked for a new address.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="tickets")
    # The page to return to.
    destination = models.TextField(blank=True)
    expires_at = models.DateTimeField(db_index=True)

    objects = TicketQuerySet.as_manager()

    @property
    def link(self) -> str:
        return absolute(reverse(self.purpose, args=[_ticket_signer.sign(self.seed)]))

    @property
    def code(self) -> str:
        number = int(salted_hmac("ticket code", self.seed, algorithm="sha256").hexdigest(), 16)
        return str(number)[-CODE_DIGITS:]


class Attempt(models.Model):
    """One try that counts against a rate limit. Being a row, it counts in every process."""

    digest = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)


class StoredReply(models.Model):
    """The redirect that answered a form, kept briefly for the same browser's second click."""

    digest = models.CharField(max_length=64, unique=True)
    # Empty while the first click is being answered.
    location = models.TextField(blank=True)
    cookies = models.JSONField(default=list)
    expires_at = models.DateTimeField(db_index=True)
