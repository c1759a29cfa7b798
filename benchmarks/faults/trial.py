"""One fault, struck while members write and reminders go out, and what came of it."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from .load import Members, Request
from .scenarios import CROWD, Scenario
from .stack import Stack

RECOVERY_SECONDS = 90
REMINDERS = ("Claim a related paper", "Your commentary is due")
REMINDER_NOTICE = timedelta(hours=12)


@dataclass
class Outcome:
    writes: list[Request]
    reads: list[Request]
    writes_lost: int
    reminders_lost: int
    mails_repeated: int
    # Both from the end of the fault.
    seconds_to_write: float
    seconds_to_mail: float

    def passes(self, scenario: Scenario) -> bool:
        all_answered = all(request.succeeded for request in self.writes + self.reads)
        return (
            not (self.writes_lost or self.reminders_lost)
            and self.mails_repeated <= scenario.repeats_allowed
            and (all_answered or scenario.may_fail_requests)
        )


def run_trial(stack: Stack, name: str, scenario: Scenario) -> Outcome:
    site = stack.site
    members = Members(site.url, name, stack.inside("make_group", name, CROWD))
    site.mail.clear()

    def reminders() -> Counter[tuple[str, str]]:
        return Counter(
            (mail["To"], subject)
            for mail in list(site.mail)
            for subject in REMINDERS
            if subject in mail["Subject"] and f"@{name}." in mail["To"]
        )

    try:
        if scenario.with_beat_apart:
            site.start("--only", "web", "--only", "worker")
            stack.second_site.start("--only", "beat")
        else:
            site.start()
        with closing(members.client), members.at_work():
            assert within_time(lambda: len(reminders()) >= 10), "No reminders came."
            bring_second_round_due(members)
            scenario.strike(stack, members)
            ended = time.monotonic()

            def written_since() -> list[float]:
                return [w.ended for w in members.writes if w.succeeded and w.began > ended]

            assert within_time(lambda: len(written_since()) >= 10), "Writing did not resume."
        within_time(lambda: len(reminders()) == CROWD * len(REMINDERS))
        mailed = time.monotonic()
        # A mail that is to go twice is still in the outbox.
        assert within_time(lambda: stack.inside("count_unsent") == 0), "Mail is stuck."
        assert site.request("/healthz").status == 200, "The site reports itself unwell."
    finally:
        site.stop()
        stack.second_site.stop()

    stored = set(stack.inside("list_stored", name))
    copies = len(site.mail) - len({mail["Message-ID"] for mail in site.mail})
    return Outcome(
        writes=members.writes,
        reads=members.reads,
        writes_lost=sum(write.succeeded and write.text not in stored for write in members.writes),
        reminders_lost=CROWD * len(REMINDERS) - len(reminders()),
        mails_repeated=max(copies, reminders().total() - len(reminders())),
        seconds_to_write=min(written_since()) - ended,
        seconds_to_mail=mailed - ended,
    )


def bring_second_round_due(members: Members) -> None:
    """The first round is half sent when the fault strikes. This one has yet to be queued."""
    due = datetime.now(UTC) + REMINDER_NOTICE
    path = f"readings/{members.facts['soon']}"
    reply = members.call(members.facts["admin"], "PATCH", path, commentary_due=due.isoformat())
    reply.raise_for_status()


def within_time(has_happened: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + RECOVERY_SECONDS
    while not has_happened():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.25)
    return True
