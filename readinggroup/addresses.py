"""The site's own web addresses."""

import ipaddress
import re
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import slugify

LABEL_LENGTH = 60
NEXT_LENGTH = 2000
# Any such number fits the database's ids.
_ID = "[0-9]{1,18}"
_PATH_IN_HTML = re.compile(r'(<(?:a|img) [^>]*?\b(?:href|src)=")(?=/(?!/))')


def absolute(path: str) -> str:
    """The public address of a path, for mail, feeds and the API."""
    return settings.SITE_URL + path


def with_absolute_links(html: str) -> str:
    return _PATH_IN_HTML.sub(lambda start: start[1] + settings.SITE_URL, html)


def address_is_loopback() -> bool:
    host = urlsplit(settings.SITE_URL).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def next_path(request: HttpRequest) -> str:
    """The page that `?next=` names, or nothing if that is not one of this site's."""
    path = request.GET.get("next", "")
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return path if is_ours and path.isprintable() and len(path) <= NEXT_LENGTH else ""


def ids_among(*texts: str) -> list[int]:
    """The ids that a link or a button sent. Anything else is passed over."""
    return [int(text) for text in texts if re.fullmatch(_ID, text)]


def labelled(pk: int, label: str) -> str:
    """An id with readable words after it, such as `12-meta-clustering`."""
    return f"{pk}-{slugify(label)[:LABEL_LENGTH]}".rstrip("-_")


class LabelledId:
    """Reads the id alone, so that a link outlives a change of title."""

    regex = rf"{_ID}(?:-[-\w]*)?"

    def to_python(self, value: str) -> int:
        return int(value.partition("-")[0])

    def to_url(self, value: int | str) -> str:
        return str(value)
