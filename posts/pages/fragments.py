"""Pieces of pages, rendered once in each process.

A piece's key is the list of facts that it shows, read afresh through `visible_to` for each
request. So nothing is ever invalidated, and nothing stale or hidden can be served.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from django.core.cache import cache
from django.db.models import Model
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from posts.fingerprints import fingerprint
from readinggroup.groups.viewer import Viewer

Facts = TypeVar("Facts", bound=Hashable)
Context = dict[str, object]


def fragments(
    template: str,
    viewer: Viewer,
    pieces: Sequence[Facts],
    load: Callable[[list[Facts]], dict[Facts, Context]],
) -> dict[Facts, SafeString]:
    """Render each piece, calling `load` for the context of those that are not cached."""
    group = viewer.group
    setting = template, group.slug, viewer.zone.key, viewer.member is None, timezone.now().year
    keys = {piece: fingerprint(setting, piece) for piece in pieces}
    html = cache.get_many(keys.values())
    if missing := [piece for piece, key in keys.items() if key not in html]:
        # `me` says only whether a member is looking: a piece must not depend on which.
        shared = {"group": group, "me": viewer.member is not None}
        made = {
            keys[piece]: render_to_string(template, shared | context)
            for piece, context in load(missing).items()
        }
        cache.set_many(made)
        html |= made
    return {piece: mark_safe(html[key]) for piece, key in keys.items() if key in html}


def fragment(template: str, viewer: Viewer, facts: Hashable, load: Callable[[], Context]) -> str:
    return fragments(template, viewer, [facts], lambda missing: {facts: load()})[facts]


def facts_of(row: Model) -> tuple[object, ...]:
    """Every field of a row that has no version of its own."""
    return tuple(getattr(row, field.attname) for field in row._meta.concrete_fields)
