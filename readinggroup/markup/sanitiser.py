"""What stored HTML may contain."""

import re

import bleach
import nh3
from pygments.token import STANDARD_TYPES

BARE_TAGS = "blockquote br code del em h2 h3 h4 h5 h6 hr p pre strong table tbody thead tr ul"
ALLOWED: dict[str, set[str]] = {tag: set() for tag in BARE_TAGS.split()} | {
    "a": {"class", "href", "title"},
    "div": {"class", "tabindex"},
    "img": {"alt", "loading", "src", "title"},
    "li": {"id", "value"},
    "ol": {"start", "type"},
    "span": {"class", "data-display"},
    "sup": {"id"},
    "td": {"align"},
    "th": {"align"},
}
SCHEMES = {"ftp", "http", "https", "mailto"}
CLASSES = {"footnote", "footnote-backref", "footnote-ref", "highlight", "math", "scroll"}
CLASSES.update(STANDARD_TYPES.values())
ON_THIS_SITE = re.compile(r"/\w[^\s\\]*")


def _allowed_value(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "class":
        return " ".join(name for name in value.split() if name in CLASSES) or None
    if attribute == "src" and not ON_THIS_SITE.fullmatch(value):
        return None
    return value


first_pass = bleach.Cleaner(
    tags=set(ALLOWED),
    attributes={tag: list(attributes) for tag, attributes in ALLOWED.items()},
    protocols=SCHEMES,
)
last_pass = nh3.Cleaner(
    tags=set(ALLOWED),
    attributes=ALLOWED | {"*": set()},
    attribute_filter=_allowed_value,
    url_schemes=SCHEMES,
    link_rel="nofollow noreferrer",
)


def sanitise(html: str) -> str:
    """bleach gets no more security releases, so nh3 has the last word."""
    return last_pass.clean(first_pass.clean(html))
