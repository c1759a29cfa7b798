"""A real SMTP server on loopback, which can be told to refuse."""

import email
import email.policy

import pytest

from tests.site import MailServer


class Inbox(MailServer):
    def __init__(self):
        super().__init__()
        self.offered = []
        self.recipient_replies = {}
        self.sender_reply = self.data_reply = None

    @property
    def recipients(self):
        return [message["To"] for message in self.received]

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if not self.sender_reply:
            envelope.mail_from = address
        return self.sender_reply or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.recipient_replies:
            return self.recipient_replies[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.offered.append(parse(envelope.content))
        return self.data_reply or await super().handle_DATA(server, session, envelope)


def parse(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


@pytest.fixture
def smtp(settings):
    inbox = Inbox()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", inbox.port
    inbox.start()
    yield inbox
    inbox.stop()
