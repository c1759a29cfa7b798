"""Turns names in rendered HTML into links, and back. Only this can make the class `mention`."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from html import escape, unescape

from .names import find_names

TAG = re.compile(r"""(<(?:[^>"]|"[^"]*")*>)""")
TAG_NAME = re.compile(r"<(/?)(\w+)")
# Links, code, quotations and formulas mention nobody.
NOT_PROSE = {"a", "blockquote", "code", "pre", "span"}
EMPHASIS = re.compile(r"</?(?:em|strong|s)>")
MENTION = re.compile(r'<(a|span) class="mention\b[^"]*"[^>]*>([^<]*)</\1>')


def prose_of(html: str) -> str:
    """The words that can mention someone. A name runs on through emphasis, and no other tag."""
    return "".join(_as_prose(*each) for each in _pieces(html))


def _as_prose(piece: str, is_prose: bool) -> str:
    return unescape(piece) if is_prose else "*" if EMPHASIS.fullmatch(piece) else "\n"


def with_mentions(html: str, addresses: Mapping[str, str | None]) -> str:
    """`addresses` are by `name_key`. A name that has none is marked as unclear."""
    if not addresses:
        return html
    prose = prose_of(html)
    names, marked, end = deque(find_names(prose, addresses)), [], 0
    for piece, is_prose in _pieces(html):
        done, end = end, end + len(_as_prose(piece, is_prose))
        while names and names[0].start < end:
            name = names.popleft()
            # A link cannot cross a tag, so of `@Ada *Lovelace*` it takes the first part.
            typed = prose[name.start : min(name.end, end)].rstrip()
            marked.append(escape(prose[done : name.start], quote=False))
            marked.append(_mention(typed, addresses[name.key]))
            done = name.start + len(typed)
        marked.append(escape(prose[done:end], quote=False) if is_prose else piece)
    return "".join(marked)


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
