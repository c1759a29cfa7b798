"""Runs an import from start to finish, for the command and for the worker alike."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from ..models import BlogImport
from . import saving, staging
from .survey import Survey, survey

Status = BlogImport.Status
Progress = Callable[[int, int], None]

MAX_ATTEMPTS = 3
# Rendering waits on child processes, so a few threads keep more than one core at work.
THREADS = 3


def start(run: BlogImport) -> bool:
    """Take a due run, unless another worker has. Any earlier run in the group gives way to it."""
    with transaction.atomic():
        run.group.lock()
        taken = BlogImport.objects.filter(pk=run.pk, attempt=run.attempt, due_at=run.due_at).update(
            status=Status.RUNNING, attempt=F("attempt") + 1, due_at=timezone.now() + staging.LEASE
        )
        if taken:
            earlier = run.group.blog_imports.filter(status=Status.RUNNING).exclude(pk=run.pk)
            earlier.update(status=Status.FAILED, error=_("A later import took over."), due_at=None)
    run.refresh_from_db()
    return bool(taken)


def finish(run: BlogImport, found: Survey, progress: Progress | None = None) -> None:
    """Save all of a started run or, whatever goes wrong, none of it."""
    with _undone_on_failure(run):
        report = found.report()
        staging.record(run, saved=0, summary=asdict(report))
        staging.discard(run)
        for saved in _stage(run, found):
            if progress:
                progress(saved, report.total)
        with staging.step(run, status=Status.DONE, due_at=None):
            staging.reveal(run.group)


def run_uploaded(run: BlogImport) -> None:
    """The worker's part: a run that an admin confirmed, or one whose process died."""
    if not start(run):
        return
    with suppress(staging.OvertakenError), _undone_on_failure(run):
        if not run.file or run.attempt > MAX_ATTEMPTS:
            _give_up(run)
        else:
            with run.file.open("rb") as file, survey(file, group=run.group, blog=run.blog) as found:
                finish(run, found)
        run.delete_file()


def _stage(run: BlogImport, found: Survey) -> Iterator[int]:
    render = partial(saving.render, group=run.group, audience=run.audience)
    saved = 0
    with ThreadPoolExecutor(THREADS) as pool:
        for entries in found.batches():
            batch = list(pool.map(render, entries))
            saved += len(batch)
            with staging.step(run, saved=saved):
                saving.save(batch, group=run.group)
            yield saved


@contextmanager
def _undone_on_failure(run: BlogImport) -> Iterator[None]:
    try:
        yield
    except BaseException:
        with suppress(staging.OvertakenError):
            _give_up(run)
        raise


def _give_up(run: BlogImport) -> None:
    staging.discard(run)
    error = _("The import stopped, and nothing was added. Try it again.")
    staging.record(run, status=Status.FAILED, error=error, due_at=None)
