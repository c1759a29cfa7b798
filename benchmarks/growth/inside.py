"""Runs the benchmark's own code inside a site: in a process with its settings and database."""

import gc
import multiprocessing
import os
import pkgutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import django
from django.db import connection

from tests.site import Site

# Takes "module:function", of this package, and the function's arguments.
Call = Callable[..., Any]


class Cost(NamedTuple):
    seconds: float
    queries: int

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.1f} ms, {self.queries}"


@contextmanager
def inside(site: Site) -> Iterator[Call]:
    site.run("prepare")
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, _set_up, (site.environment,)) as process:
        yield lambda name, *arguments: process.submit(_call, name, *arguments).result()


def cost_of(work: Callable[[], object]) -> Cost:
    """Processor time, which a busy machine disturbs least; clock time if a server does the SQL."""
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    queries = 0

    def count(execute: Callable[..., object], *arguments: object) -> object:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with connection.execute_wrapper(count):
        start = clock()
        work()
        return Cost(clock() - start, queries)


def _set_up(environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(
        environment, DJANGO_SETTINGS_MODULE="readinggroup.settings", CELERY_BROKER_URL="memory://"
    )
    django.setup()
    gc.freeze()  # As `serve` does.


def _call(name: str, *arguments: object) -> object:
    return pkgutil.resolve_name(f"{__package__}.{name}")(*arguments)
