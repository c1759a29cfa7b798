"""WordPress's export format, WXR 1.0 to 1.2."""

import html
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element

from django.utils import timezone
from django.utils.translation import gettext as _

from . import shortcodes
from .elements import fields, name
from .entries import BlogComment, BlogPost, Entry, LeftOut, UnreadableExportError, read_date

ROOT = "rss"
CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"

_COMMENT_FATES = {"spam": "spam", "trash": "deleted", "post-trashed": "deleted"}


def read(elements: Iterable[Element]) -> Iterator[Entry]:
    site = ""
    author_names: dict[str, str] = {}
    for element in elements:
        match name(element):
            case "link" | "base_blog_url" if element.text:
                site = element.text.strip().partition("://")[2].rstrip("/")
            case "author":
                field = fields(element)
                shown = html.unescape(field.get("author_display_name", ""))
                author_names[field.get("author_login", "")] = shown
            case "item":
                yield from _item(element, site, author_names)


def _item(element: Element, site: str, author_names: dict[str, str]) -> Iterator[Entry]:
    field = fields(element)
    if not field.keys() & {"post_type", "post_id", "status"}:
        raise UnreadableExportError(
            _("This is a news feed, not an export. In WordPress, choose Tools, then Export.")
        )
    post_type, status = field.get("post_type", "post").lower(), field.get("status", "").lower()
    if post_type not in {"post", "page"}:
        yield LeftOut("attachment" if post_type == "attachment" else "other")
        return
    if status in {"trash", "auto-draft"}:
        yield LeftOut("deleted")
        return

    title, login = shortcodes.plain_title(field.get("title", "")), field.get("creator", "")
    date = _date(field, "post_date", of=title)
    # Neither will do alone: plugins repeat a guid, and two blogs can share an address.
    key = f"{field.get('guid') or site} {field.get('post_id') or (date.isoformat(), title)}"
    yield BlogPost(
        key=key,
        title=title,
        html=shortcodes.expand(element.findtext(CONTENT, "") + _footnotes(element)),
        author=author_names.get(login) or login,
        date=date,
        published=status == "publish" and not field.get("post_password"),
        tags=tuple(_tags(element)),
        url=field.get("link", ""),
        pinned=field.get("is_sticky") == "1",
        is_page=post_type == "page",
    )
    for child in element:
        if name(child) == "comment":
            yield _comment(fields(child), key, author_names)


def _footnotes(element: Element) -> str:
    """The block editor keeps their text outside the post."""
    for meta in map(fields, element.iterfind("{*}postmeta")):
        if meta.get("meta_key") == "footnotes":
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                notes = [f"<li>{note['content']}</li>" for note in json.loads(meta["meta_value"])]
                return f"<ol>{''.join(notes)}</ol>" if notes else ""
    return ""


def _comment(field: dict[str, str], post_key: str, author_names: dict[str, str]) -> Entry:
    approval = field.get("comment_approved", "1")
    if approval != "1":
        return LeftOut(_COMMENT_FATES.get(approval, "unapproved"))
    comment_type = field.get("comment_type") or "comment"
    if comment_type != "comment":
        return LeftOut("pingback" if comment_type in {"pingback", "trackback"} else "other")
    author = html.unescape(field.get("comment_author", ""))
    if field.get("comment_user_id", "0") != "0":
        author = author_names.get(author) or author
    date = _date(field, "comment_date", of=author)
    return BlogComment(
        key=f"{post_key} {field.get('comment_id') or (date.isoformat(), author)}",
        post_key=post_key,
        parent_key=f"{post_key} {field.get('comment_parent', '0')}",
        html=shortcodes.expand(field.get("comment_content", "")),
        author=author,
        date=date,
    )


def _date(field: dict[str, str], prefix: str, *, of: str) -> datetime:
    """A draft's UTC date is all zeros. Its local date is then read in the group's time zone."""
    local = field.get(prefix, "")
    with suppress(ValueError):
        local = timezone.make_aware(datetime.fromisoformat(local)).isoformat()
    in_feed = ""
    with suppress(ValueError):
        in_feed = parsedate_to_datetime(field.get("pubDate", "")).isoformat()
    return read_date(field.get(f"{prefix}_gmt", ""), local, in_feed, of=of)


def _tags(element: Element) -> Iterator[str]:
    for category in element.iterfind("category"):
        label = html.unescape(category.text or "").strip()
        is_label = category.get("domain", "category") in {"category", "post_tag", "tag"}
        if is_label and label != "Uncategorized":
            yield label
