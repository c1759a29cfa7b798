"""Rate limits on guessing, and on having mail sent."""

import ipaddress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from .models import Attempt

WINDOW = timedelta(minutes=15)


@dataclass(frozen=True)
class Limit:
    name: str
    per_address: int
    # High, because a whole lecture hall can share one network address.
    per_network: int

    def spend(self, *, email: str, network: str) -> list[int]:
        """Count a try and return its rows, or refuse it if there have been too many."""
        allowed = {self._digest(email): self.per_address, self._digest(network): self.per_network}
        # Looking first spares a flood the writes. Looking again catches tries made all at once.
        _refuse_past(allowed, adding=1)
        expires_at = timezone.now() + WINDOW
        attempts = Attempt.objects.bulk_create(
            Attempt(digest=digest, expires_at=expires_at) for digest in allowed
        )
        _refuse_past(allowed, adding=0)
        return [attempt.pk for attempt in attempts]

    def _digest(self, subject: str) -> str:
        return salted_hmac(self.name, subject, algorithm="sha256").hexdigest()


PASSWORDS = Limit("passwords", per_address=10, per_network=100)
CODES = Limit("codes", per_address=10, per_network=100)
MAILS = Limit("mails", per_address=5, per_network=300)
SIGN_UPS = Limit("sign-ups", per_address=3, per_network=100)


def forgive(attempts: list[int]) -> None:
    Attempt.objects.filter(pk__in=attempts).delete()


def network_of(request: HttpRequest) -> str:
    """Where a request comes from. With IPv6, one subscriber holds a whole /64."""
    address: str = request.META.get("REMOTE_ADDR", "")
    if settings.SECURE_PROXY_SSL_HEADER:
        # The proxy adds the last entry. The client can write all those before it.
        address = request.headers.get("X-Forwarded-For", address).rpartition(",")[2].strip()
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.ip_network((int(ip), 64), strict=False))


def _refuse_past(allowed: dict[str, int], *, adding: int) -> None:
    live = Attempt.objects.filter(expires_at__gt=timezone.now())
    if any(live.filter(digest=digest).count() + adding > most for digest, most in allowed.items()):
        raise ValidationError(_("That was too many tries. Wait 15 minutes, then try again."))
