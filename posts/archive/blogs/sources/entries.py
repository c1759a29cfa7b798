"""What an export holds, whichever program wrote it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


class UnreadableExportError(ValidationError):
    """The file cannot be imported. The message says why, and what to do."""


class SeveralBlogsError(UnreadableExportError):
    def __init__(self, names: list[str]) -> None:
        message = _("The zip holds several blogs. Choose one of these: %(names)s.")
        super().__init__(message % {"names": ", ".join(f"“{name}”" for name in names)})
        self.names = names


@dataclass(frozen=True)
class BlogPost:
    key: str  # The same in every export of the blog, and in no other blog's.
    title: str
    html: str
    author: str
    date: datetime
    published: bool
    tags: tuple[str, ...] = ()
    url: str = ""
    pinned: bool = False
    is_page: bool = False


@dataclass(frozen=True)
class BlogComment:
    key: str
    post_key: str
    parent_key: str
    html: str
    author: str
    date: datetime


@dataclass(frozen=True)
class LeftOut:
    reason: str  # A key of report.LEFT_OUT.


Entry = BlogPost | BlogComment | LeftOut


def read_date(*spellings: str, of: str) -> datetime:
    """The first spelling that is a date. One without an offset is in UTC."""
    for spelling in spellings:
        try:
            date = datetime.fromisoformat(spelling)
        except ValueError:
            continue
        if 1900 <= date.year <= 2200:
            return date if date.tzinfo else date.replace(tzinfo=UTC)
    raise UnreadableExportError(
        _("“%(entry)s” has no date that can be read. Export the blog again, and do not edit it.")
        % {"entry": of[:100]}
    )
