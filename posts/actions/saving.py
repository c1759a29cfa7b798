"""The steps that every write to a post or a comment shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from django.db import IntegrityError, transaction
from django.db.models import F
from django.shortcuts import get_object_or_404
from django.utils import timezone

from readinggroup.search import index

from ..fingerprints import fingerprint
from ..mails import queue_news_of
from ..models import Comment, Post
from .checks import StaleTextError
from .files import link_files

Written = TypeVar("Written", Post, Comment)
TEXT_FIELDS = ("text", "html", "renderer_version", "edited_at")
REPEATS_WITHIN = timedelta(minutes=1)


def sent_before(writing: Written) -> Written | None:
    """What an earlier click on the same button made."""
    if not writing.form_key:
        return None
    sent = type(writing).objects.in_group(writing.group).exclude(form_key="")
    return sent.filter(author=writing.author, form_key=writing.form_key).first()


def add_once(writing: Written) -> Written:
    """Save a new post or comment, or return its twin if the same form got here first."""
    try:
        with transaction.atomic():
            writing.save()
            follow_text(writing, former_html="")
    except IntegrityError:
        if twin := sent_before(writing):
            return twin
        raise
    return writing


def add_unless_repeated(add: Callable[..., Written], *call: object) -> Written:
    """For a caller with no form to name: the call names itself, but only for a while."""
    key = fingerprint(*call)
    writing = add(form_key=key)
    if writing.written_at and writing.written_at < timezone.now() - REPEATS_WITHIN:
        type(writing).objects.filter(pk=writing.pk).update(form_key="")
        return add(form_key=key)
    return writing


@contextmanager
def replacing(writing: Written, base: str) -> Iterator[Written]:
    """Lock the row and yield it as stored, unless its words have moved on from `base`."""
    with transaction.atomic():
        rows = type(writing).objects.select_for_update()
        stored = get_object_or_404(rows, pk=writing.pk, deleted_at=None)
        if stored.fingerprint not in {base, writing.fingerprint}:
            raise StaleTextError
        yield stored


def update(writing: Post | Comment, *fields: str) -> None:
    values = {field: getattr(writing, field) for field in fields}
    type(writing).objects.filter(pk=writing.pk).update(version=F("version") + 1, **values)
    writing.refresh_from_db(fields=["version"])


def follow_text(writing: Post | Comment, *, former_html: str) -> None:
    """Bring the search index, the files and the mail into step with a saved text."""
    index.put(writing.search_document())
    link_files(writing, former_html=former_html)
    queue_news_of(writing, former_html=former_html)
