"""Where the outbox finds this app's composers."""

from . import new_posts, reminders

__all__ = ["new_posts", "reminders"]
