"""Telling the group: announcements, changes and cancellations, by mail and in chat."""
