"""Queries that are compiled once, for the pages that are asked for most.

Django takes several times longer to build a query than the database takes to answer it. Only the
SQL is kept. It runs again on every call, so the rows are never stale.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, wraps
from typing import Any, Generic, ParamSpec, TypeVar, cast

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet

from .models import Group

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

STATEMENTS_KEPT = 256


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turns a function that builds a queryset into one that returns its rows.

    The query must depend on the arguments alone: pass ids and times, never rows or the clock.
    A `Viewer` may come first, and counts as its `standpoint`. The tests check every reuse.
    """

    @wraps(build)
    def fetch(*arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        first, *rest = arguments
        standpoint = getattr(first, "standpoint", first)
        if standpoint is None:
            return list(build(*arguments, **named))
        key = build, standpoint, *rest, *named.items()
        statement = statement_for(key, lambda: build(*arguments, **named))
        return statement.rows(getattr(first, "group", None))

    return fetch


def rows_by_id(
    build: Callable[[Any], QuerySet[Any, Any]], viewer: Any, ids: Sequence[int]
) -> list[Any]:
    """As `prepared`, where the ids differ each time. The columns are `pk`, then plain values."""
    if viewer.standpoint is None:
        return list(build(viewer).filter(pk__in=ids))
    statement = statement_for((build, viewer.standpoint), lambda: build(viewer))
    if not (statement.sql and ids):
        return []
    sql, params = statement.sql
    places = ", ".join(["%s"] * len(ids))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM ({sql}) AS seen WHERE pk IN ({places})", [*params, *ids])
        return list(cursor.fetchall())


def statement_for(key: Hashable, build: Callable[[], QuerySet[Any, Row]]) -> "Statement[Row]":
    # A compiler belongs to its connection, and each thread has its own.
    kept = _place_for(key, connections[DEFAULT_DB_ALIAS])
    if not kept:
        kept.append(Statement(build()))
    return kept[0]


@lru_cache(maxsize=STATEMENTS_KEPT)
def _place_for(*key: Hashable) -> "list[Statement[Any]]":
    return []


class Statement(Generic[Row]):
    """A queryset whose compiler answers from memory. This alone relies on the ORM's insides."""

    def __init__(self, queryset: QuerySet[Any, Row]) -> None:
        self.queryset = cast(Any, queryset.all())
        # Rows made by `in_group` must know the group as it is now, not as it was when compiled.
        self.knows_group = bool(self.queryset._known_related_objects)
        self.queryset._known_related_objects = {}
        compiler: Any = queryset.query.get_compiler(queryset.db)
        try:
            self.sql = compiler.as_sql()
        except EmptyResultSet:
            self.sql = None
            return
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.as_sql = lambda: self.sql
        compiler.get_converters = lambda columns: converters
        self.queryset.query.get_compiler = lambda *args, **kwargs: compiler

    def rows(self, group: Group | None) -> list[Row]:
        rows = list(self.queryset._iterable_class(self.queryset)) if self.sql else []
        if self.knows_group and rows and isinstance(rows[0], Model):
            for row in rows:
                row.group = group
        return rows
