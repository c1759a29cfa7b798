"""One web process.

Waitress reads whole requests and buffers replies without a thread, so a stalled client holds up
nobody. Its own threads, though, waste the processor on taking Python's lock from one
another. Here requests take turns, and a second thread runs only beside a slow request.
"""

import signal
import socket
import threading
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server

from readinggroup.hosting import reserve

SPARE_THREADS = 7
CONNECTIONS = 1000
SLOW_SECONDS = 0.2
# Makes REMOTE_ADDR, by which sign-in attempts are counted, the address that the proxy saw.
VISITOR_FROM_PROXY: dict[str, Any] = {
    "trusted_proxy": "*",
    "trusted_proxy_headers": "x-forwarded-for",
}


class Turns:
    """Takes the place of waitress's task dispatcher."""

    def __init__(self) -> None:
        self.waiting: deque[HTTPChannel] = deque()
        self.usual_thread = ThreadPoolExecutor(1)
        self.spare_threads = ThreadPoolExecutor(SPARE_THREADS)
        self.usual_work: Future[None] | None = None
        self.turn_began = 0.0

    def add_task(self, channel: HTTPChannel) -> None:
        self.waiting.append(channel)

    def answer_waiting(self) -> None:
        """Returns when all are answered, or when one is so slow that the rest should go ahead."""
        self.turn_began = time.monotonic()
        if self.usual_work is None or self.usual_work.done():
            answering = self.usual_work = self.usual_thread.submit(self.answer_in_turn)
        else:
            answering = self.spare_threads.submit(self.stand_in)
        while not wait([answering], SLOW_SECONDS).done:
            if time.monotonic() - self.turn_began > SLOW_SECONDS:
                return

    def answer_in_turn(self) -> None:
        while self.waiting:
            channel = self.waiting.popleft()
            began = self.turn_began = time.monotonic()
            channel.service()
            if time.monotonic() - began > SLOW_SECONDS:
                return  # Another thread has taken over.

    def stand_in(self) -> None:
        self.answer_in_turn()
        # An idle connection would keep its page cache, or its place on the database server.
        connections.close_all()

    def finish(self) -> None:
        self.usual_thread.shutdown()
        self.spare_threads.shutdown()


class Application(WSGIHandler):
    """Django and waitress each leave it to the other to drop the body of a reply to HEAD."""

    def __call__(self, environ: Any, start_response: Any) -> Any:
        response: Any = super().__call__(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return response
        response.close()
        return []


def run_web(application: Application, listener: socket.socket) -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    turns = Turns()
    # This thread's connection stays open, so pages can be read however full the disk gets.
    turns.usual_thread.submit(reserve.open_database)
    sockets: dict[int, Any] = {}
    create_server(
        application,
        map=sockets,
        _dispatcher=turns,  # type: ignore[arg-type]
        sockets=[listener],
        ident="",
        connection_limit=CONNECTIONS,
        max_request_body_size=settings.LARGEST_REQUEST_BYTES,
        # A long reply to a stalled client waits in a temporary file, and not in a thread.
        outbuf_high_watermark=1024**3,
        recv_bytes=256 * 1024,
        # X-Forwarded-Proto is left for Django, whose settings say when to believe it.
        clear_untrusted_proxy_headers=False,
        log_socket_errors=False,
        **(VISITOR_FROM_PROXY if settings.BEHIND_PROXY else {}),
    )
    while not stopping.is_set():
        wasyncore.poll2(0 if turns.waiting else 0.5, sockets)
        if turns.waiting:
            turns.answer_waiting()
    turns.finish()
