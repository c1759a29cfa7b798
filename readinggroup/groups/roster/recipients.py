"""People in running text, such as a mail's To line."""

import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header, make_header

from django.utils.translation import gettext as _

from . import roles
from .entries import Roster

# The standard library's parser is for valid headers: it gives up at a semicolon or "Berg, Piet".
_IN_ADDRESS = r"""[^\s<>(){}\[\],;:"“”|，；、]"""
ADDRESS = re.compile(rf"(?<!{_IN_ADDRESS})(?={_IN_ADDRESS}*?@){_IN_ADDRESS}+")
AROUND_A_NAME = " \t,;:<>[]|-–—*•，；、"
_LONGEST_NAME = 2_000


def addresses_in(text: str) -> list[str]:
    return [_trimmed(address) for address in ADDRESS.findall(text)]


def read_recipients(number: int, line: str, roster: Roster) -> None:
    found = list(ADDRESS.finditer(line))
    if not found:
        roster.skip(number, line, _("It has no address."))
        return
    # gaps[n] is the text before the nth address, and the last is the text after them all.
    gaps = ADDRESS.split(line)
    for place, match in enumerate(found):
        before, after = gaps[place], gaps[place + 1]
        if place + 1 < len(found) and after.strip(" '\"") == "<":
            continue  # An address that stands in for a name.
        *strays, name = re.split("[;；]", before.rstrip(AROUND_A_NAME))
        if place and (comment := re.match(r"[>\s]*\([^()]*\)", before)):
            name = name.removeprefix(comment[0])
        for stray in strays[1:] if place else strays:
            if stray.strip(AROUND_A_NAME):
                roster.skip(number, stray, _("It has no address."))
        name, status = _without_status(_bare_name(name))
        comment = re.match(r"[>\s]*\(([^()]*)\)", after)
        note = _bare_name(after) if place + 1 == len(found) else ""
        notes = [comment[1] if comment else "", *re.split("[,;\t]", note)]
        if gone := next(filter(roles.says_gone, notes), ""):
            status = gone
        elif not name and comment:
            name = comment[1]
        elif not name and len(found) == 1:
            name, status = _without_status(note)
        elif note and re.match(r"[> ]*[,;]", after) and not roles.is_status(note):
            roster.skip(number, note, _("It has no address."))
        # As in "Zoë <zoe@example.org> (adviser: ada@example.org)". Parent is also a family name.
        if place and roles.names_an_adviser(label := before.rpartition(":")[0]):
            name, status = "", status or _bare_name(label).lstrip("(")
        roster.add(
            number,
            f"{name} {match[0]}",
            name=name,
            address=_trimmed(match[0]),
            left_out_because=roles.marked(status),
        )


def _without_status(name: str) -> tuple[str, str]:
    """Takes "Zoë Lind (dropped)" apart."""
    start, _bracket, note = name.rpartition("(")
    return (start, note.rstrip(")")) if roles.says_gone(note) else (name, "")


def _bare_name(text: str) -> str:
    name = text.lstrip(AROUND_A_NAME + ").").rstrip(AROUND_A_NAME + "(")
    name = re.sub(r'^(?:and|&)(?: |$)|["“”\\]', "", name).strip(AROUND_A_NAME)
    if "=?" in name and len(name) < _LONGEST_NAME:
        with suppress(HeaderParseError, LookupError, ValueError):
            return str(make_header(decode_header(name)))
    return name


def _trimmed(address: str) -> str:
    return address.strip("'‘’.*•")
