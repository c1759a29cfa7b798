"""Links and images."""

import re
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.extensions.footnotes import FootnoteReferenceProcessor
from markdown.inlinepatterns import (
    IMAGE_LINK_RE,
    LINK_RE,
    ImageInlineProcessor,
    InlineProcessor,
    LinkInlineProcessor,
)
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, STX, AtomicString

from .sanitiser import ON_THIS_SITE

ADDRESS = re.compile(r"(?:https?|ftp)://|mailto:|[/#]", re.IGNORECASE)
DOMAIN = re.compile(r"www\.|(?:[\w-]+\.)+(?:[a-z]{2,}/|(?:com|edu|gov|io|net|org)$)", re.IGNORECASE)
BRACKETED_LINK = r"(?i)<((?:https?|ftp)://[^\s<>]+)>"
BARE_LINK = (
    r"(?i)(?<![a-z0-9@./])((?:(?:https?|ftp)://|www\.)[\w\[]"
    rf"[^\s<>\"“”‘’«»…—，。、；：！？（）「」{STX}{ETX}]*)"
)
MAIL_ADDRESS = r"(?a:(?<![\w.+/@-])([a-zA-Z0-9][\w.+-]*+@(?:[\w-]+\.)+[a-zA-Z]{2,})(?![\w@-]))"
OPENERS = {")": "(", "]": "[", "}": "{"}

Found = tuple[Element | str | None, int | None, int | None]


class Links(Extension):
    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        md.parser.blockprocessors.register(UsedDefinition(md.parser), "reference", 15)
        patterns = md.inlinePatterns
        patterns.register(Link(LINK_RE, md), "link", 160)
        patterns.register(Image(IMAGE_LINK_RE, md), "image_link", 150)
        patterns.register(BareLink(BRACKETED_LINK, md), "autolink", 120)
        patterns.register(BareLink(BARE_LINK, md), "bare_link", 115)
        patterns.register(MailLink(MAIL_ADDRESS, md), "automail", 110)
        md.treeprocessors.register(OutsideImages(md), "outside_images", 7)


def _full_address(typed: str) -> str | None:
    if ADDRESS.match(typed):
        return typed
    return f"https://{typed}" if DOMAIN.match(typed) else None


class Link(LinkInlineProcessor):
    """Only to something like an address, so that `f[i](x)` is shown as typed."""

    def getLink(self, data: str, index: int) -> tuple[str, str | None, int, bool]:  # noqa: N802
        typed, title, end, handled = super().getLink(data, index)
        address = _full_address(typed)
        return address or "", title, end, handled and address is not None


class Image(Link, ImageInlineProcessor):
    pass


class UsedDefinition(FootnoteReferenceProcessor):
    """`[1]: https://…` is a line of a bibliography, and stays, unless a link refers to it."""

    def run(self, parent: Element, blocks: list[str]) -> bool:
        found = self.RE.search(blocks[0])
        if not found or not ADDRESS.match(found[2].lstrip("<")):
            return False
        label = f"[{found[1].lower()}]"
        text = "\n".join(self.parser.md.lines).lower()  # type: ignore[attr-defined]
        is_used = f"]{label}" in text or (not found[1].isdigit() and text.count(label) > 1)
        return is_used and bool(super().run(parent, blocks))


class BareLink(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> Found:  # type: ignore[override]  # noqa: N802
        is_bracketed = m[0] != m[1]
        typed = m[1] if is_bracketed else _without_sentence_punctuation(m[1])
        link = Element("a", href=_full_address(typed) or "")
        link.text = AtomicString(typed)
        return link, m.start(), m.end() if is_bracketed else m.start() + len(typed)


class MailLink(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> Found:  # type: ignore[override]  # noqa: N802
        link = Element("a", href=f"mailto:{m[1]}")
        link.text = AtomicString(m[1])
        return link, m.start(), m.end()


def _without_sentence_punctuation(address: str) -> str:
    while True:
        address = address.rstrip(".,;:!?'*")
        last = address[-1]
        if last not in OPENERS or address.count(last) <= address.count(OPENERS[last]):
            return address
        address = address[:-1]


class OutsideImages(Treeprocessor):
    """An image from another site becomes a link, so that reading tells that site nothing."""

    def run(self, root: Element) -> None:
        linked = set(root.iterfind(".//a//img"))
        for image in list(root.iter("img")):
            address = image.get("src", "")
            if ON_THIS_SITE.fullmatch(address):
                image.set("loading", "lazy")
                continue
            image.text = image.get("alt") or address
            image.tag, image.attrib = ("span", {}) if image in linked else ("a", {"href": address})
