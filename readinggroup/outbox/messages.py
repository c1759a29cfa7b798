"""What a composer returns, and the ways in which sending it can fail."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta


@dataclass(frozen=True)
class Mail:
    """`template` names a .txt and an .html file, which extend outbox/mail.txt and .html."""

    subject: str
    template: str
    context: Mapping[str, object] = field(default_factory=dict)
    # Mail that can be stopped apart from the rest of a group's names its topic.
    topic: str = ""
    sender_name: str = ""
    unsubscribe_url: str = ""
    # Replaces the address in the row, which may have changed since it was queued.
    to: str = ""


@dataclass(frozen=True)
class Chat:
    """Plain text, and a link to go under it."""

    text: str
    url: str


@dataclass(frozen=True)
class AddressedChat:
    chat: Chat
    service: str
    webhook: str


class SendingError(Exception):
    """The message did not go."""


class RejectedError(SendingError):
    """It never will."""


class PutOffError(SendingError):
    """This recipient may take it later."""

    def __init__(self, reason: str, wait: timedelta = timedelta()) -> None:
        super().__init__(reason)
        self.wait = wait


class MailServerError(SendingError):
    """No mail can go until the server, or the settings for it, are mended."""


class UnreachableError(MailServerError):
    """Nothing answered, so neither the message nor the login is at fault."""
