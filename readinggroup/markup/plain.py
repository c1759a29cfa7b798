"""Text shown without formatting, and rendered HTML read back as text."""

import re
from html import escape, unescape

PLAIN_OPENING = '<div class="plain">'

# These read only the renderer's own output, in which every `<` and `>` belongs to a tag.
FORMULA = re.compile(r'<span class="math"( data-display="")?>([^<]*)</span>')
BACKLINK = re.compile(r'(?:&nbsp;)?<a [^>]*class="footnote-backref"[^>]*>[^<]*</a>')
FOOTNOTE_MARK = re.compile(r"<sup\b[^>]*><a\b[^>]*>(\d+)</a></sup>")
IMAGE = re.compile(r'<img\b[^>]*?\balt="([^"]*)"[^>]*>')
NEXT_CELL = re.compile(r"</t[dh]>\s*<t[dh]\b[^>]*>")
ITEM = re.compile(r"\n?<li\b[^>]*>\s*(?:<p>)?")
BREAK = re.compile(r"<br>\n?|\n?<tr>\n?")
BLOCK_END = re.compile(r"</(?:p|h\d|pre|ul|ol|table|blockquote)>")
TAG = re.compile(r"<[^>]*>")
BLANK_LINES = re.compile(r"\n{3,}")


def as_plain(text: str) -> str:
    lines = escape(text, quote=False).replace("\n", "<br>")
    return f"{PLAIN_OPENING}{lines}</div>"


def is_plain(html: str) -> bool:
    """Whether `render` gave up on formatting this text."""
    return html.startswith(PLAIN_OPENING)


def with_typed_formulas(html: str) -> str:
    """For a reader that cannot typeset: each formula as TeX between dollar signs."""
    return FORMULA.sub(lambda found: ("$${}$$" if found[1] else "${}$").format(found[2]), html)


def plain_text(html: str) -> str:
    """Rendered HTML as readable text, with each formula once, between dollar signs."""
    html = with_typed_formulas(html)
    html = FOOTNOTE_MARK.sub(r"[\1]", BACKLINK.sub("", html))
    html = NEXT_CELL.sub(" | ", IMAGE.sub(r"\1", html))
    html = BLOCK_END.sub("\n\n", BREAK.sub("\n", ITEM.sub("\n• ", html)))
    return BLANK_LINES.sub("\n\n", unescape(TAG.sub("", html))).strip()
