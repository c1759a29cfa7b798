"""Opens an export, zipped or not, and hands it to the reader for its source."""

import zlib
from collections.abc import Iterator
from os import SEEK_END
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from . import blogger, wordpress
from .elements import Elements, check_size
from .entries import Entry, SeveralBlogsError, UnreadableExportError


def read(file: IO[bytes], *, blog: str = "") -> Iterator[Entry]:
    """Every entry of the export, in the file's order: a comment may come before its post."""
    file.seek(0)
    is_zip = file.read(4) == b"PK\3\4"
    if not is_zip:
        check_size(file.seek(0, SEEK_END))
        file.seek(0)
        yield from _read_xml(file)
        return
    try:
        with ZipFile(file) as archive:
            for member in _blog_files(archive, blog):
                with archive.open(member) as unpacked:
                    yield from _read_xml(unpacked)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise UnreadableExportError(
            _("The zip file is damaged or has a password. Download it again, or unpack it first.")
        ) from error


def _read_xml(file: IO[bytes]) -> Iterator[Entry]:
    elements = iter(Elements(file))
    match next(elements).tag:
        case blogger.ROOT:
            return blogger.read(elements)
        case wordpress.ROOT:
            return wordpress.read(elements)
    raise UnreadableExportError(
        _("This is not a Blogger or WordPress export. Use the .xml, .atom or .zip that they give.")
    )


def _blog_files(archive: ZipFile, blog: str) -> list[ZipInfo]:
    """Takeout's Blogs/NAME/feed.atom or, in any other zip, the exports that it holds."""
    paths = {
        member: path
        for member in archive.infolist()
        if (path := PurePosixPath(member.filename.replace("\\", "/"))).name[:1] != "."
        # Takeout keeps the owner's comments on other people's blogs under the same file name.
        and path.parent.parent.name != "Comments"
    }
    feeds = [member for member, path in paths.items() if path.suffix.lower() == ".atom"]
    blogs = sorted({paths[member].parent.name for member in feeds})
    if len(blogs) > 1:
        if blog not in blogs:
            raise SeveralBlogsError(blogs)
        feeds = [member for member in feeds if paths[member].parent.name == blog]
    found = feeds or [
        member
        for member, path in paths.items()
        if path.suffix.lower() in {".xml", ".wxr"} and not path.name.startswith("theme-")
    ]
    if not found:
        raise UnreadableExportError(
            _("The zip holds no blog. In Google Takeout, tick Blogger and export again.")
        )
    check_size(sum(member.file_size for member in found))
    return found
