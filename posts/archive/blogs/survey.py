"""Reads a whole export before anything is saved, and sets aside what is new, in order of date."""

import hashlib
import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import IO

from django.utils import timezone
from django.utils.translation import gettext as _

from posts.models import Comment, Post
from readinggroup.groups.models import Group

from .report import Report
from .sources import exports
from .sources.entries import BlogComment, BlogPost, Entry, LeftOut, UnreadableExportError
from .staging import STAGED

BATCH_ENTRIES = 300
BATCH_BYTES = 1_000_000
NAMES_SHOWN = 20
TITLES_SHOWN = 5


def import_key(key: str) -> str:
    return hashlib.blake2s(key.encode(), digest_size=16).hexdigest()


@contextmanager
def survey(file: IO[bytes], *, group: Group, blog: str = "") -> Iterator["Survey"]:
    # A database with no name is a temporary file, which sorts and joins in little memory.
    with closing(sqlite3.connect("")) as scratch:
        with timezone.override(group.zone):
            found = Survey(scratch, exports.read(file, blog=blog), group)
        yield found


class Survey:
    def __init__(self, scratch: sqlite3.Connection, entries: Iterable[Entry], group: Group) -> None:
        self._scratch = scratch
        self._counts: Counter[str] = Counter()
        scratch.executescript(
            """CREATE TABLE entry (key PRIMARY KEY, post_key, fate, date, author, title, pickle);
               CREATE TABLE known (key PRIMARY KEY);"""
        )
        scratch.executemany(
            "INSERT OR IGNORE INTO entry VALUES (?, ?, ?, ?, ?, ?, ?)", self._rows(entries)
        )
        if not scratch.execute("SELECT 1 FROM entry WHERE post_key IS NULL").fetchone():
            raise UnreadableExportError(
                _("The file holds no posts. From Google Takeout, use Blogs/NAME/feed.atom.")
            )
        scratch.executemany("INSERT OR IGNORE INTO known VALUES (?)", _known_keys(group))
        scratch.executescript(
            """UPDATE entry SET fate = 'orphan' WHERE post_key NOT IN (SELECT key FROM entry)
                   AND post_key IS NOT NULL;
               UPDATE entry SET fate = 'known' WHERE key IN known;
               CREATE VIEW fresh AS SELECT * FROM entry WHERE fate NOT IN ('orphan', 'known');"""
        )

    def report(self) -> Report:
        ask = self._scratch.execute
        fates = ask("SELECT fate, count(*) FROM entry GROUP BY fate")
        authors = ask(
            "SELECT author FROM fresh WHERE post_key IS NULL AND author != ''"
            " GROUP BY 1 ORDER BY count(*) DESC LIMIT ?",
            [NAMES_SHOWN],
        )
        titles = ask(
            "SELECT title FROM entry WHERE fate = 'posts' AND title != ''"
            " ORDER BY date DESC LIMIT ?",
            [TITLES_SHOWN],
        )
        return Report(dict(fates) | self._counts, list(chain(*authors)), list(chain(*titles)))

    def batches(self) -> Iterator[list[BlogPost | BlogComment]]:
        """The new entries, oldest first, but never a comment before its post."""
        in_order = self._scratch.execute(
            """SELECT fresh.key FROM fresh LEFT JOIN entry post ON post.key = fresh.post_key
               ORDER BY max(fresh.date, coalesce(post.date, fresh.date)),
                   post.key IS NOT NULL, fresh.date"""
        )
        batch, size = [], 0
        for key in in_order:
            [stored] = self._scratch.execute(
                "SELECT pickle FROM entry WHERE key = ?", key
            ).fetchone()
            batch.append(pickle.loads(stored))
            size += len(stored)
            if len(batch) == BATCH_ENTRIES or size > BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _rows(self, entries: Iterable[Entry]) -> Iterator[tuple[object, ...]]:
        for entry in entries:
            if isinstance(entry, LeftOut):
                self._counts[entry.reason] += 1
                continue
            if isinstance(entry, BlogComment):
                post_key, fate, title = import_key(entry.post_key), "comments", ""
            else:
                post_key, title = None, entry.title[:300]
                fate = (
                    "unpublished" if not entry.published else "pages" if entry.is_page else "posts"
                )
            date, author = entry.date.timestamp(), entry.author.strip()[:150]
            yield import_key(entry.key), post_key, fate, date, author, title, pickle.dumps(entry)


def _known_keys(group: Group) -> Iterator[tuple[str]]:
    for model in (Post, Comment):
        imported = model.objects.filter(group=group).exclude(import_key="")
        yield from imported.exclude(deleted_at=STAGED).values_list("import_key").iterator()
