"""Rosters without headings: a mail's To line, a list with one person a line, cells from a sheet."""

import csv
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header, make_header

from django.utils.translation import gettext as _

from . import roles
from .columns import meaning_of
from .entries import Roster

# The standard library's parser is for valid headers: it gives up at a semicolon or "Berg, Piet".
_IN_ADDRESS = r"""[^\s<>(){}\[\],;:"“”|，；、]"""
_ADDRESS = re.compile(rf"(?<!{_IN_ADDRESS})(?={_IN_ADDRESS}*?@){_IN_ADDRESS}+")
_LOGIN = re.compile(r"[a-z][a-z0-9._-]*")
_LINK = re.compile(r"(?<=\S)[<(]mailto:[^<>()]*[>)]", re.IGNORECASE)
_LABEL = re.compile(r"^\W*(?:to|b?cc|from|reply-to|an|à|para|\d+)\s?[:.)]\s", re.IGNORECASE)
_FIELD_LABEL = re.compile(r"^(?:name|e-?mail(?: address)?):\s*", re.IGNORECASE)
_AROUND_A_NAME = " \t,;:<>[]|-–—*•，；、"
_LONGEST_ROW = 2_000
_LINES_TO_SAMPLE = 200


def read_list(text: str, roster: Roster) -> None:
    lines = _paired(_unwrapped(text))
    # Among addresses or in prose, a row of small words is not a row of logins.
    sample = [line for _number, line in lines[:_LINES_TO_SAMPLE]]
    lists_logins = "@" not in text and 2 * sum(bool(_logins(line)) for line in sample) >= len(
        sample
    )
    # Where most names take two cells, "Mary Ann" is only half of one.
    is_split = 2 * sum(map(_has_split_name, sample)) > len(sample)
    for number, line in lines:
        if "@" in line and not line.startswith("#"):
            read_list_line(number, line, roster, is_split=is_split)
        elif meaning_of(line) and number == lines[0][0]:
            continue
        elif (lists_logins or _LOGIN.fullmatch(line)) and (logins := _logins(line)):
            for name, login in logins:
                roster.add(number, line, name=name, address=login)
        else:
            reason = _("It is a comment.") if line.startswith("#") else _("It has no address.")
            roster.skip(number, line, reason)


def read_list_line(number: int, line: str, roster: Roster, *, is_split: bool = False) -> None:
    line = _FIELD_LABEL.sub("", _LABEL.sub("", line))
    if _LINK.sub("", line).count("@"):
        line = _LINK.sub("", line)
    line = re.sub("(?i)mailto:", "", line)
    cells = _cells(line)
    addresses = [cell for cell in cells if _ADDRESS.fullmatch(cell)]
    if line.count("@") == len(addresses) == 1 and len(cells) > 1:
        roster.add(
            number,
            line,
            name=_name_among(cells, is_split=is_split),
            address=_trimmed(addresses[0]),
            takes_part=not any(roles.is_role(cell) and roles.owes_nothing(cell) for cell in cells),
        )
    else:
        _read_recipients(number, line, roster)


def _unwrapped(text: str) -> list[tuple[int, str]]:
    """The numbered lines, with any recipient that a mail program broke in two made whole."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if not line.strip(_AROUND_A_NAME):
            continue
        if lines and "<" in line:
            previous_number, previous = lines[-1]
            head, bracket, tail = previous.rpartition(">")
            is_cut = tail.startswith((",", ";")) if bracket else line.startswith("<")
            if is_cut and "@" not in tail:
                lines[-1:] = [(previous_number, head + bracket)] if bracket else []
                line = f"{tail} {line}"
        lines.append((number, line))
    return lines


def _paired(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """One line a person, if each name stands above its address as on a page of contacts."""
    texts = [_FIELD_LABEL.sub("", text) for _number, text in lines]
    ends = [place for place, text in enumerate(texts) if "@" in text]
    size = ends[0] + 1 if ends else 0
    is_regular = size > 1 and ends == list(range(size - 1, len(lines), size))
    if not is_regular or len(lines) != size * len(ends) or len(ends) < 2:
        return lines
    if not all(_ADDRESS.fullmatch(texts[end]) for end in ends):
        return lines
    return [(lines[end][0], f"{texts[end - size + 1]} <{texts[end]}>") for end in ends]


def _cells(line: str) -> list[str]:
    if len(line) > _LONGEST_ROW:
        return []
    separator = next((separator for separator in "\t;|" if separator in line), ",")
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]


def _name_among(cells: list[str], *, is_split: bool = False) -> str:
    """The first cell that reads as a name, with the next if the first is only a part of one."""
    words = _name_cells(cells)
    is_whole = words and ("," in words[0] or (" " in words[0] and not is_split))
    return words[0] if is_whole else " ".join(words[:2])


def _has_split_name(line: str) -> bool:
    words = _name_cells(_cells(line))
    return len(words) > 1 and " " not in words[0]


def _name_cells(cells: list[str]) -> list[str]:
    words = [
        cell
        for cell in cells
        if not re.search(r"[@\d_]", cell) and not roles.is_role(cell) and cell[0].isalpha()
    ]
    # Among capitalised names, a lower-case word is a login.
    return [word for word in words if not _LOGIN.fullmatch(word)] or words


def _logins(line: str) -> list[tuple[str, str]]:
    cells = _cells(line)
    logins = [cell for cell in cells if _LOGIN.fullmatch(cell)]
    if logins == cells:
        return [("", login) for login in logins]
    return [(_name_among(cells), login) for login in logins[:1]]


def _read_recipients(number: int, line: str, roster: Roster) -> None:
    found = list(_ADDRESS.finditer(line))
    if not found:
        roster.skip(number, line, _("It has no address."))
        return
    # gaps[n] is the text before the nth address, and the last is the text after them all.
    gaps = _ADDRESS.split(line)
    for place, match in enumerate(found):
        before, after = gaps[place], gaps[place + 1]
        if place + 1 < len(found) and after.strip(" '\"") == "<":
            continue  # An address that stands in for a name.
        *strays, name = re.split("[;；]", before.rstrip(_AROUND_A_NAME))
        if place and (comment := re.match(r"[>\s]*\([^()]*\)", before)):
            name = name.removeprefix(comment[0])
        for stray in strays[1:] if place else strays:
            if stray.strip(_AROUND_A_NAME):
                roster.skip(number, stray, _("It has no address."))
        name = _bare_name(name)
        if not name and (comment := re.match(r"[>\s]*\(([^()]*)\)", after)):
            name = comment[1]
        elif not name and len(found) == 1:
            name = _bare_name(after)
        elif place + 1 == len(found) and re.match(r"[> ]*[,;]", after) and _bare_name(after):
            roster.skip(number, _bare_name(after), _("It has no address."))
        roster.add(number, f"{name} {match[0]}", name=name, address=_trimmed(match[0]))


def _bare_name(text: str) -> str:
    name = text.lstrip(_AROUND_A_NAME + ").").rstrip(_AROUND_A_NAME + "(")
    name = re.sub(r'^(?:and|&)(?: |$)|["“”\\]', "", name).strip(_AROUND_A_NAME)
    if "=?" in name and len(name) < _LONGEST_ROW:
        with suppress(HeaderParseError, LookupError, ValueError):
            return str(make_header(decode_header(name)))
    return name


def _trimmed(address: str) -> str:
    return address.strip("'‘’.*•")
