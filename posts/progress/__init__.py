"""Who owes what: reminders, digests and participation."""
