from tests.readinggroup.outbox.smtp import smtp  # noqa: F401
