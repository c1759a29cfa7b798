"""Where the outbox finds this app's composers."""

from .notices import chats, mails
from .schedule import swap_offers

__all__ = ["chats", "mails", "swap_offers"]
