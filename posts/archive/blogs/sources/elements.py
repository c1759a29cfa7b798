"""Streams an XML file as whole elements, holding only one at a time."""

import codecs
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse
from django.utils.translation import gettext as _

from .entries import UnreadableExportError

MAX_MEGABYTES = 200
MAX_ELEMENT_MEGABYTES = 20
MEGABYTE = 2**20

_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))


class Elements:
    """The root, then each child of the root or of its <channel>."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._bytes_read = 0
        self._bytes_at_last_element = 0
        self._stray_bytes = _CONTROL_BYTES

    def __iter__(self) -> Iterator[Element]:
        path: list[Element] = []
        try:
            for event, element in iterparse(self, events=("start", "end")):
                if event == "start":
                    path.append(element)
                    if len(path) == 1:
                        yield element
                    continue
                path.pop()
                if len(path) == 1 or (len(path) == 2 and path[1].tag == "channel"):
                    path[-1].remove(element)
                    self._bytes_at_last_element = self._bytes_read
                    yield element
        except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
            raise UnreadableExportError(
                _(
                    "The file is damaged, cut short or not a blog export (%(error)s). "
                    "Download the export again and use it as it is."
                )
                % {"error": error}
            ) from error

    def read(self, size: int = -1, /) -> bytes:
        """Feed the parser, less two things that WordPress writes and XML forbids.

        These are blank lines before the declaration, and control characters pasted from PDFs.
        """
        chunk = self._file.read(size)
        if not self._bytes_read:
            if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                self._stray_bytes = b""
            chunk = chunk.removeprefix(codecs.BOM_UTF8).lstrip()
        self._bytes_read += len(chunk)
        self._check_size()
        return chunk.translate(bytes.maketrans(self._stray_bytes, b" " * len(self._stray_bytes)))

    def _check_size(self) -> None:
        check_size(self._bytes_read)
        if self._bytes_read - self._bytes_at_last_element > MAX_ELEMENT_MEGABYTES * MEGABYTE:
            raise UnreadableExportError(
                _("One post is over %(size)s MB. Shorten it or delete its spam, and export again.")
                % {"size": MAX_ELEMENT_MEGABYTES}
            )


def check_size(size: int) -> None:
    if size > MAX_MEGABYTES * MEGABYTE:
        raise UnreadableExportError(
            _("The export is over %(size)s MB. Export it in parts, or without its images.")
            % {"size": MAX_MEGABYTES}
        )


def fields(element: Element) -> dict[str, str]:
    """The text of each child, by its name alone, since namespaces change between versions."""
    return {name(child): (child.text or "").strip() for child in element}


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
