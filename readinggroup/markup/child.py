"""The child process: converts texts until its parent goes, or none has come for a while."""

import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from .dialect import build_markdown
from .sanitiser import sanitise

PROCESSOR_SECONDS = 2
IDLE_SECONDS = 30
MEMORY_BYTES = 256 * 1024 * 1024


def serve(parent: "Connection[str | None, str]") -> None:
    markdown = build_markdown()
    while parent.poll(IDLE_SECONDS):
        text = parent.recv()
        # Nothing handles the timer's signal, so the kernel ends the process wherever it is.
        signal.setitimer(signal.ITIMER_PROF, PROCESSOR_SECONDS)
        try:
            html = sanitise(markdown.reset().convert(text))
        except (MemoryError, RecursionError):
            html, markdown = None, build_markdown()
        signal.setitimer(signal.ITIMER_PROF, 0)
        parent.send(html)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    with suppress(ValueError):  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    with suppress(EOFError, ConnectionError):
        serve(Connection(sys.stdin.fileno()))
