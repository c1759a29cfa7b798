from datetime import UTC, datetime

import pytest

from posts.progress.tasks import remind_due
from tests.readinggroup.outbox.smtp import smtp  # noqa: F401


@pytest.fixture(autouse=True)
def _a_monday_noon_in_new_york(time_machine):
    time_machine.move_to(datetime(2027, 2, 1, 17, tzinfo=UTC), tick=False)


@pytest.fixture
def sweep(time_machine, deliver):
    """sweep(at) moves the clock there, runs the sweeps, and returns the mail that went."""

    def run(at=None):
        if at:
            time_machine.move_to(at.astimezone(UTC), tick=False)
        remind_due()
        return deliver()

    return run


def recipients(mails):
    return sorted(mail.to[0].partition("@")[0] for mail in mails)
