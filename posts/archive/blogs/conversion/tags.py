"""Tells tags from the angle brackets of `$a<b$` and `<unk>`, which bloggers seldom escape."""

import re

ELEMENTS = frozenset(
    """a abbr acronym address annotation area article aside audio b base bdi bdo big blink
    blockquote body br button canvas caption center cite code col colgroup dd del details dfn dir
    div dl dt em embed fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hr
    html i iframe img input ins kbd label legend li link main map mark marquee math menu meta nav
    nobr noscript object ol option p param picture pre q rp rt ruby s samp script section select
    small source span strike strong style sub summary sup svg table tbody td textarea tfoot th
    thead time title tr track tt u ul var video wbr xml""".split()  # noqa: SIM905
)

TAG = re.compile(
    r"""</?(?P<tag>[a-zA-Z][\w:-]*+)"""
    r"""(?:[\s;,]*+[\w:-]++(?:\s*+=\s*+(?:"[^"]*+"++|'[^']*+'|[^\s<>]*+))?)*+[\s;]*+/?>"""
)
_BRACKET = re.compile(rf"{TAG.pattern}|<(?!!)")
_CLOSED = re.compile(r"</([a-zA-Z]++)>")


def escape_stray_brackets(html: str) -> str:
    closed = set(_CLOSED.findall(html))

    def keep_or_escape(match: re.Match[str]) -> str:
        text, name = match[0], match["tag"]
        if name is None:
            return "&lt;"
        # "a<b and b>c" has the shape of a tag, but one that is never closed.
        if len(name) == 1 and name not in closed and "=" not in text and " " in text.strip("> /"):
            return f"&lt;{text[1:]}"
        is_foreign_tag = name in closed or ":" in name or '="' in text or text.endswith("/>")
        return text if name.lower() in ELEMENTS or is_foreign_tag else f"&lt;{text[1:]}"

    return _BRACKET.sub(keep_or_escape, html)
