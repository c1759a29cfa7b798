"""Blogger's two Atom dialects: the classic export, and Google Takeout's feed.atom."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, tostring

from .elements import fields
from .entries import BlogComment, BlogPost, Entry, LeftOut, read_date

ATOM = "{http://www.w3.org/2005/Atom}"
ROOT = f"{ATOM}feed"
KIND_SCHEME = "http://schemas.google.com/g/2005#kind"

# A classic reply names its parent by a feed address that ends in the parent's number.
_COMMENT_ADDRESS = re.compile(r"/comments/default/(\d+)")
_LAID_OUT = re.compile(r"<(?:br|p|pre|div|li|table|script)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def read(elements: Iterable[Element]) -> Iterator[Entry]:
    for element in elements:
        if element.tag != f"{ATOM}entry":
            continue
        field = fields(element)
        kind = _kind(element, field)
        if kind not in {"post", "page", "comment"}:
            continue
        if field.get("trashed") or "TRASHED" in field.get("status", "").upper():
            yield LeftOut("deleted")
        elif kind == "comment":
            yield _comment(element, field)
        else:
            yield _post(element, field)


def _kind(element: Element, field: dict[str, str]) -> str:
    for category in element.iterfind(f"{ATOM}category"):
        if category.get("scheme") == KIND_SCHEME:
            return category.get("term", "").rpartition("#")[2]
    # A blog's ordinary feed names no kinds.
    return field.get("type", "comment" if "in-reply-to" in field else "post").lower()


def _post(element: Element, field: dict[str, str]) -> BlogPost:
    title = html.unescape(field.get("title", ""))
    url = _link(element, "alternate") or field.get("filename", "")
    date = read_date(*_dates(field), of=title or field.get("id", ""))
    return BlogPost(
        key=field.get("id") or f"{date} {title}",
        title=title,
        html=_content(element),
        author=_author(element),
        date=date,
        published=_is_live(element, field),
        tags=tuple(
            category.get("term", "")
            for category in element.iterfind(f"{ATOM}category")
            if category.get("scheme") != KIND_SCHEME
        ),
        url=url,
        is_page=_kind(element, field) == "page",
    )


def _comment(element: Element, field: dict[str, str]) -> Entry:
    status = field.get("status", "").upper()
    if "SPAM" in status:
        return LeftOut("spam")
    removed = element.find("{*}extendedProperty[@name='blogger.contentRemoved']") is not None
    if removed or "GHOSTED" in status:
        return LeftOut("deleted")
    if not _is_live(element, field):
        return LeftOut("unapproved")
    replied_to = element.find("{*}in-reply-to")
    post_key = field.get("parent", "") if replied_to is None else replied_to.get("ref", "")
    key, parent_key = field.get("id", ""), field.get("inReplyTo", "")
    if parent := _COMMENT_ADDRESS.search(_link(element, "related")):
        parent_key = f"{key.rpartition('-')[0]}-{parent[1]}"
    date = read_date(*_dates(field), of=key)
    return BlogComment(
        key=key or f"{post_key} {date}",
        post_key=post_key,
        parent_key=parent_key,
        html=_content(element),
        author=_author(element),
        date=date,
    )


def _is_live(element: Element, field: dict[str, str]) -> bool:
    draft = element.findtext("{*}control/{*}draft", "no").strip().lower() != "no"
    return not draft and field.get("status", "LIVE").upper() == "LIVE"


def _dates(field: dict[str, str]) -> list[str]:
    return [field.get(name, "") for name in ("published", "created", "updated")]


def _author(element: Element) -> str:
    return html.unescape(element.findtext(f"{ATOM}author/{ATOM}name", ""))


def _content(element: Element) -> str:
    content = element.find(f"{ATOM}content")
    if content is None:
        return html.escape(element.findtext(f"{ATOM}summary", ""))
    if content.get("type") == "xhtml":
        for inner in content.iter():
            inner.tag = inner.tag.rpartition("}")[2]
        return "".join(tostring(child, "unicode", method="html") for child in content)
    if content.get("type") == "text":
        return html.escape(content.text or "").replace("\n", "<br>")
    text = content.text or ""
    # With "convert line breaks" on, a post's paragraphs may be only blank lines.
    return text if _LAID_OUT.search(text) else _BLANK_LINE.sub("<br><br>", text)


def _link(element: Element, relation: str) -> str:
    link = element.find(f"{ATOM}link[@rel='{relation}']")
    return "" if link is None else link.get("href", "")
