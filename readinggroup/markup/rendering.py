"""The one way from what a member typed to the HTML that is stored and shown."""

import re
from hashlib import blake2s
from html import escape

from .bounded import convert_in_child
from .plain import as_plain, is_plain

# Raise this when a change alters the output for any text: stored HTML is then rebuilt.
RENDERER_VERSION = 2

LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff]")
PARAGRAPH_GAP = re.compile(r"\n{2,}")
MIGHT_BE_MARKUP = re.compile(r"[\n\t\xa0\\`*_\[<>$~@]|&\S*;|://|(?i:www\.)|^(?i:\w|[ivx]+)[.)]\s")
FOOTNOTE_ANCHOR = re.compile(r'(<(?:a|li|sup)\b[^<>]* (?:id="|href="#)fn)-(?=\d+")')


def render(text: str, *, salt: str = "") -> str:
    """Return safe HTML, with each formula as TeX in an element of class `math`.

    Text that takes too long comes back whole but unformatted: see `is_plain`. Footnote ids
    follow from the text and the salt, so two copies of one text on a page need two salts.
    """
    text = UNPRINTABLE.sub("", LINE_END.sub("\n", text))
    paragraphs = list(filter(None, PARAGRAPH_GAP.split(text.strip("\n"))))
    if all(_is_bare_prose(paragraph) for paragraph in paragraphs):
        # Most comments are, and need not pay for Markdown or for a second process.
        return "\n".join(f"<p>{escape(paragraph, quote=False)}</p>" for paragraph in paragraphs)
    html = convert_in_child(text)
    if html is None:
        return as_plain(text)
    scope = blake2s((salt + text).encode(), digest_size=5).hexdigest()
    return FOOTNOTE_ANCHOR.sub(rf"\1-{scope}-", html)


def version_of(html: str) -> int:
    """The version to store with fresh HTML. Text left plain counts as outdated, to be retried."""
    return 0 if is_plain(html) else RENDERER_VERSION


def _is_bare_prose(paragraph: str) -> bool:
    return (
        paragraph[:1].isalpha()
        and not paragraph[-1].isspace()
        and not MIGHT_BE_MARKUP.search(paragraph)
    )
