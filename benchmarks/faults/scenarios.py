"""The faults. Each function returns when its cause is gone: the rest is up to the site."""

import os
import signal
import socket
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from .load import Members
from .services import fill, make_room
from .stack import Stack, children

# Longer than a sweep, than a lease on a mail, and than the wait for SQLite's lock.
OUTAGE_SECONDS = 25
CROWD = 50


@dataclass(frozen=True)
class Scenario:
    label: str
    strike: Callable[[Stack, Members], None]
    # Each of a worker's two senders may die between the mail server's "yes" and recording it.
    repeats_allowed: int = 0
    may_fail_requests: bool = True
    with_beat_apart: bool = False
    on_small_disk: bool = False


def kill(pids: list[int]) -> None:
    for pid in pids:
        os.kill(pid, signal.SIGKILL)


def kill_web(stack: Stack, members: Members) -> None:
    for _ in range(3):
        time.sleep(2)
        kill(children(stack.site, "web server"))


def kill_worker(stack: Stack, members: Members) -> None:
    kill(children(stack.site, "celery worker"))


def kill_beat(stack: Stack, members: Members) -> None:
    kill(children(stack.second_site, "celery beat"))


def kill_site(stack: Stack, members: Members) -> None:
    """It is then started again, as systemd or Docker would."""
    site = stack.site
    kill([*children(site), site.process.pid])
    site.process.wait()
    site.start()


def lose_database(stack: Stack, members: Members) -> None:
    if stack.postgres:
        stack.postgres.crash()
        time.sleep(OUTAGE_SECONDS)
        stack.postgres.start()
        return
    with closing(sqlite3.connect(stack.site.data_dir / "readinggroup.sqlite3", 20)) as database:
        database.execute("BEGIN EXCLUSIVE")
        time.sleep(OUTAGE_SECONDS)


def lose_broker(stack: Stack, members: Members) -> None:
    if stack.redis:
        stack.redis.crash()
        time.sleep(OUTAGE_SECONDS)
        stack.redis.start()
        return
    # A link that leads nowhere cannot be read, written or made again.
    folder = stack.site.data_dir / "broker"
    folder.rename(folder.with_name("lost-broker"))
    folder.symlink_to("nowhere")
    time.sleep(OUTAGE_SECONDS)
    folder.unlink()


def lose_mail_server(stack: Stack, members: Members) -> None:
    stack.site.mail_server.stop()
    time.sleep(OUTAGE_SECONDS)
    stack.site.mail_server.start()


def fill_disk(stack: Stack, members: Members) -> None:
    with full_disk(stack):
        keep_full(stack, members, OUTAGE_SECONDS)


def start_on_full_disk(stack: Stack, members: Members) -> None:
    """Twice, since the first start uses up the site's reserve."""
    stack.site.stop()
    stack.site.shell("pass")  # The last to close SQLite deletes the files that reading needs.
    with full_disk(stack):
        for _ in range(2):
            stack.site.stop()
            stack.site.start()
            keep_full(stack, members, OUTAGE_SECONDS // 2)


@contextmanager
def full_disk(stack: Stack) -> Iterator[None]:
    fill(stack.disk)
    try:
        yield
    finally:
        make_room(stack.disk)
        if stack.postgres:
            stack.postgres.start()  # It shuts down when it cannot write its log.


def keep_full(stack: Stack, members: Members, seconds: int) -> None:
    for _ in range(seconds * 10):
        fill(stack.disk)
        time.sleep(0.1)
    assert stack.postgres or members.reads[-1].succeeded, "Pages cannot be read."


def crowd(stack: Stack, members: Members) -> None:
    """Each of five new papers is claimed by ten members at once."""
    tokens = members.facts["members"]
    together = threading.Barrier(len(tokens))
    titles = ["Counting Sheep", "Herding Cats", "Weighing Geese", "Naming Goats", "Timing Snails"]

    def claim_and_post(number: int, token: str) -> None:
        together.wait()
        members.claim(token, titles[number % len(titles)])
        members.post(token, kind="commentary")

    with ThreadPoolExecutor(len(tokens)) as threads:
        list(threads.map(claim_and_post, range(len(tokens)), tokens))
    listed = f"print(Paper.objects.filter(group__slug='crowd', title__in={titles}).count())"
    assert stack.site.shell(listed) == str(len(titles)), "A paper was added twice."


def stall(stack: Stack, members: Members) -> None:
    """Clients stop before a request, in its head, in its body, and before reading the replies."""
    beginnings = [
        b"",
        b"GET / HT",
        b"GET / HTTP/1.1\r\nHost: localhost\r\n",
        b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999\r\n\r\na",
        b"GET /static/vendor/katex/katex.min.js HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20,
    ]
    with ExitStack() as held:
        for beginning in beginnings * (CROWD // len(beginnings)):
            connection = socket.create_connection(("127.0.0.1", stack.site.port))
            held.enter_context(connection).sendall(beginning)
        time.sleep(OUTAGE_SECONDS)


SCENARIOS = {
    "web": Scenario("kill -9 of both webs, thrice", kill_web),
    "worker": Scenario("kill -9 of the worker", kill_worker, 2, may_fail_requests=False),
    "beat": Scenario("kill -9 of beat", kill_beat, may_fail_requests=False, with_beat_apart=True),
    "site": Scenario("kill -9 of the whole site", kill_site, 2),
    "database": Scenario("Database down", lose_database),
    "broker": Scenario("Broker down", lose_broker, may_fail_requests=False),
    "smtp": Scenario("Mail server down", lose_mail_server, may_fail_requests=False),
    "crowd": Scenario("50 claim and post at once", crowd, may_fail_requests=False),
    "stalled": Scenario("50 stalled connections", stall, may_fail_requests=False),
    "disk": Scenario("Full disk", fill_disk, on_small_disk=True),
    "disk-start": Scenario("Start on a full disk", start_on_full_disk, on_small_disk=True),
}
