"""Tells a line that its writer ended from one that a mail program or a PDF wrapped."""

import re
from itertools import pairwise

SHORTEST_WRAPPED_LINE = 40
ADDRESS = re.compile(r"https?://|www\.|doi:|arXiv:")
LABEL = re.compile(r"[A-Z][\w -]{0,24}: ")


def runs_on(line: str) -> bool:
    """Whether a line is long and stops in the middle of a sentence."""
    line = line.strip()
    return len(line) >= SHORTEST_WRAPPED_LINE and line[-1] not in ".:;!?"


def keep_line_breaks(paragraph: str) -> str:
    """Give the meant breaks Markdown's two trailing spaces, and let wrapped lines flow."""
    lines = [line.lstrip(" ") for line in paragraph.split("\n")]
    width = max(map(len, lines))
    continued = [_continues(line, following) for line, following in pairwise(lines)]
    is_wrapped = sum(continued) * 2 >= len(continued) and width <= 130
    for index, following in enumerate(lines[1:]):
        line = lines[index]
        is_full = len(line) + len(following.partition(" ")[0]) >= width * 0.9
        if not (continued[index] or (is_wrapped and is_full and not LABEL.match(following))):
            lines[index] = line.rstrip(" ") + "  "
    return "\n".join(lines)


def _continues(line: str, following: str) -> bool:
    if len(line) < SHORTEST_WRAPPED_LINE or ADDRESS.match(following):
        return False
    if following[:1].isdigit():
        return runs_on(line)
    return following[:1].islower() and following[1:2] not in {")", "."}
