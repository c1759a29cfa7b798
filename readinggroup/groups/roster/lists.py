"""Rosters without headings: a mail's To line, a list with one person a line, cells from a sheet."""

import re

from django.utils.translation import gettext as _

from .cells import LOGIN, sheet_rows
from .columns import meaning_of
from .entries import Roster
from .recipients import ADDRESS, AROUND_A_NAME, read_recipients
from .sheets import Sheet

_LINK = re.compile(r"(?<=\S)[<(]mailto:[^<>()]*[>)]", re.IGNORECASE)
_LABEL = re.compile(r"^\W*(?:to|b?cc|from|reply-to|an|à|para|\d+)\s?[:.)]\s", re.IGNORECASE)
_FIELD_LABEL = re.compile(r"^(?:name|e-?mail(?: address)?):\s*", re.IGNORECASE)
_LINES_TO_SAMPLE = 200


def read_list(text: str, roster: Roster) -> None:
    lines = _paired(_unwrapped(text))
    rows = sheet_rows((number, _plain(line)) for number, line in lines)
    # Among addresses or in prose, a row of small words is not a row of logins.
    sample = rows[:_LINES_TO_SAMPLE]
    lists_logins = "@" not in text and 2 * sum(bool(row.logins) for row in sample) >= len(sample)
    sheet = Sheet(rows, roster)
    for (number, line), row in zip(lines, rows, strict=True):
        if "@" in line and not line.startswith("#"):
            if row.is_cells:
                sheet.read(row)
            else:
                read_recipients(number, row.text, roster)
        elif meaning_of(line) and number == lines[0][0]:
            continue
        elif (lists_logins or LOGIN.fullmatch(line)) and row.logins:
            sheet.read_logins(row)
        else:
            reason = _("It is a comment.") if line.startswith("#") else _("It has no address.")
            roster.skip(number, line, reason)


def _plain(line: str) -> str:
    """Without the labels and links that a mail program adds."""
    line = _FIELD_LABEL.sub("", _LABEL.sub("", line))
    if _LINK.sub("", line).count("@"):
        line = _LINK.sub("", line)
    return re.sub("(?i)mailto:", "", line)


def _unwrapped(text: str) -> list[tuple[int, str]]:
    """The numbered lines, with any recipient that a mail program broke in two made whole."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if not line.strip(AROUND_A_NAME):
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
    if not all(ADDRESS.fullmatch(texts[end]) for end in ends):
        return lines
    return [(lines[end][0], f"{texts[end - size + 1]} <{texts[end]}>") for end in ends]
