"""Pieces of pages, rendered once in each process.

A piece's key is the list of facts that it shows, read afresh through `visible_to` for each
request. So nothing is ever invalidated, and nothing stale or hidden can be served.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import TypeVar

from django.db.models import Model
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from readinggroup.groups.viewer import Viewer

Facts = TypeVar("Facts", bound=Hashable)
Context = dict[str, object]

PIECES_KEPT = 1000


def fragments(
    template: str,
    viewer: Viewer,
    pieces: Sequence[Facts],
    load: Callable[[list[Facts]], dict[Facts, Context]],
) -> dict[Facts, SafeString]:
    """Render each piece, calling `load` for the context of those that are not cached."""
    group = viewer.group
    setting = template, group.slug, viewer.zone.key, viewer.member is None, timezone.now().year
    places = {piece: _place_for(setting, piece) for piece in pieces}
    if missing := [piece for piece, place in places.items() if not place]:
        # `me` says only whether a member is looking: a piece must not depend on which.
        shared = {"group": group, "me": viewer.member is not None}
        for piece, context in load(missing).items():
            places[piece].append(render_to_string(template, shared | context))
    return {piece: place[0] for piece, place in places.items() if place}


@lru_cache(maxsize=PIECES_KEPT)
def _place_for(setting: Hashable, piece: Hashable) -> list[SafeString]:
    """Django's cache would spend longer on spelling out keys than a page does on its queries."""
    return []


forget_fragments = _place_for.cache_clear


def fragment(template: str, viewer: Viewer, facts: Hashable, load: Callable[[], Context]) -> str:
    return fragments(template, viewer, [facts], lambda missing: {facts: load()})[facts]


def facts_of(row: Model) -> tuple[object, ...]:
    """Every field of a row that has no version of its own."""
    return tuple(getattr(row, field.attname) for field in row._meta.concrete_fields)
