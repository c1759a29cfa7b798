from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

from django.db import connection


def at_once(act, times=4):
    """Calls `act` in several threads, each with a connection of its own. Returns the results."""
    start = Barrier(times)

    def run(_):
        with closing(connection):
            connection.ensure_connection()
            start.wait()
            return act()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(run, range(times)))
