"""The kinds of message. An outbox row stores its kind's name, so a name must never change.

An app's `mails` module defines or imports its composers, and is loaded when one is first needed.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import autodiscover_modules

from .messages import AddressedChat, Mail

Compose = Callable[..., Mail | AddressedChat | None]


@dataclass(frozen=True)
class Composer:
    """`compose` gets the row's arguments and writes the message, at the moment of sending.

    It declines by returning None, or by finding that an object no longer exists.
    """

    kind: str
    compose: Compose


_by_kind: dict[str, Composer] = {}


def register(new: Composer) -> None:
    if _by_kind.setdefault(new.kind, new) is not new:
        raise ImproperlyConfigured(f"Two kinds of message are called {new.kind}.")


def composer(kind: str) -> Callable[[Compose], Composer]:
    """Make a function the composer of a kind of message."""

    def decorate(compose: Compose) -> Composer:
        register(new := Composer(kind, compose))
        return new

    return decorate


def composer_of(kind: str) -> Composer:
    if kind not in _by_kind:
        autodiscover_modules("mails")
    return _by_kind[kind]
