"""Runs the conversion in child processes, because a thread cannot be stopped.

Markdown needs minutes for a few kilobytes of the wrong shape, so a size limit is not enough.
"""

import atexit
import logging
import os
import signal
import subprocess
import sys
import threading
from multiprocessing import Pipe
from pathlib import Path

logger = logging.getLogger(__name__)

# The child holds itself to two seconds of processor time, so a busy machine does not make
# ordinary text look slow. This limit is for a child that is stuck without working.
PATIENCE_SECONDS = 10
MOST_CHILDREN = 3


class Child:
    def __init__(self) -> None:
        self.connection, far_end = Pipe()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.child"],
                stdin=far_end.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=Path(__file__).parents[2],
            )

    def convert(self, text: str) -> str | None:
        self.connection.send(text)
        if not self.connection.poll(PATIENCE_SECONDS):
            raise TimeoutError
        html: str | None = self.connection.recv()
        return html

    def stop(self) -> int:
        self.connection.close()
        self.process.kill()
        return self.process.wait()


class Children:
    """A second child starts only while the first is busy, so one slow text delays nobody."""

    def __init__(self) -> None:
        self.idle: list[Child] = []
        self.places = threading.Semaphore(MOST_CHILDREN)

    def convert(self, text: str) -> str | None:
        with self.places:
            # A warm child may have left for want of work; the second try gets a new one.
            for start in (self._warm_child, Child):
                child = start()
                try:
                    html = child.convert(text)
                except (EOFError, OSError) as error:
                    if child.stop() == -signal.SIGPROF or isinstance(error, TimeoutError):
                        break
                else:
                    self.idle.append(child)
                    return html
        logger.warning("A text of %d characters could not be formatted in time.", len(text))
        return None

    def _warm_child(self) -> Child:
        try:
            return self.idle.pop()
        except IndexError:
            return Child()

    def stop(self) -> None:
        while self.idle:
            self.idle.pop().stop()

    def disown(self) -> None:
        """After a fork: these children answer to the parent."""
        for child in self.idle:
            child.connection.close()
        self.idle = []
        self.places = threading.Semaphore(MOST_CHILDREN)


children = Children()
convert_in_child = children.convert
atexit.register(children.stop)
os.register_at_fork(after_in_child=children.disown)
