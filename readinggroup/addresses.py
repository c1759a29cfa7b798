"""The site's own web addresses."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.text import slugify

LABEL_LENGTH = 60


def absolute(path: str) -> str:
    """The public address of a path, for mail, feeds and the API."""
    return settings.SITE_URL + path


def address_is_loopback() -> bool:
    host = urlsplit(settings.SITE_URL).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def labelled(pk: int, label: str) -> str:
    """An id with readable words after it, such as `12-meta-clustering`."""
    return f"{pk}-{slugify(label)[:LABEL_LENGTH]}".rstrip("-_")


class LabelledId:
    """Reads the id alone, so that a link outlives a change of title."""

    regex = r"[0-9]{1,18}(?:-[-\w]*)?"

    def to_python(self, value: str) -> int:
        return int(value.partition("-")[0])

    def to_url(self, value: int | str) -> str:
        return str(value)
