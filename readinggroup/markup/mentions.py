"""Turns names in rendered HTML into links, and back. Only this can make the class `mention`."""

import re
from collections.abc import Iterator, Mapping
from html import escape, unescape

from .names import find_names

TAG = re.compile(r"""(<(?:[^>"]|"[^"]*")*>)""")
TAG_NAME = re.compile(r"<(/?)(\w+)")
# Links, code, quotations and formulas mention nobody.
NOT_PROSE = {"a", "blockquote", "code", "pre", "span"}
# No rendered text holds a null character.
BOUNDARY = "\n\0"
MENTION = re.compile(r'<(a|span) class="mention\b[^"]*"[^>]*>([^<]*)</\1>')


def prose_of(html: str) -> str:
    """The words that can mention someone. No name runs from one piece of them into the next."""
    return BOUNDARY.join(unescape(piece) for piece, is_prose in _pieces(html) if is_prose)


def with_mentions(html: str, addresses: Mapping[str, str | None]) -> str:
    """`addresses` are by `name_key`. A name that has none is marked as unclear."""
    if not addresses:
        return html
    marked = iter(_marked(prose_of(html), addresses).split(BOUNDARY))
    return "".join(next(marked) if is_prose else piece for piece, is_prose in _pieces(html))


def _marked(prose: str, addresses: Mapping[str, str | None]) -> str:
    html, done = "", 0
    for start, end, key in find_names(prose, addresses):
        html += escape(prose[done:start], quote=False) + _mention(prose[start:end], addresses[key])
        done = end
    return html + escape(prose[done:], quote=False)


def without_mentions(html: str) -> str:
    return MENTION.sub(r"\2", html)


def unclear_mentions(html: str) -> list[str]:
    """As typed, with the `@`."""
    return list(dict.fromkeys(unescape(name) for tag, name in MENTION.findall(html) if tag != "a"))


def _mention(typed: str, address: str | None) -> str:
    typed = escape(typed, quote=False)
    if address is None:
        return f'<span class="mention unclear">{typed}</span>'
    return f'<a class="mention" href="{escape(address)}">{typed}</a>'


def _pieces(html: str) -> Iterator[tuple[str, bool]]:
    """Each tag and each run of text, and whether it is prose."""
    depth = 0
    for piece in filter(None, TAG.split(html)):
        tag = TAG_NAME.match(piece)
        if tag and tag[2] in NOT_PROSE:
            depth += -1 if tag[1] else 1
        yield piece, not (tag or depth)
