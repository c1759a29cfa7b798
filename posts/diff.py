"""The changes between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

LINES = re.compile(r"[^\n]*\n|[^\n]+")
WORDS = re.compile(r"\S+\s*|\s+")
# Matching takes quadratic time. Past this, a passage is shown as replaced whole.
MOST_PAIRS = 1_000_000


def changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield ("same", "removed" or "added", text), in reading order."""
    for old_lines, new_lines in _aligned(LINES.findall(old), LINES.findall(new)):
        for before, after in _aligned(WORDS.findall(old_lines), WORDS.findall(new_lines)):
            parts = {"same": before} if before == after else {"removed": before, "added": after}
            yield from ((change, text) for change, text in parts.items() if text)


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    yield head, head
    if len(old) * len(new) > MOST_PAIRS:
        yield "".join(old), "".join(new)
    else:
        for _, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
            yield "".join(old[old_from:old_to]), "".join(new[new_from:new_to])
    yield tail, tail


def _shared(old: list[str], new: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
