"""Lists as people type them: any bullet, any indentation, with or without a blank line above."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor

from .wrapping import runs_on

# U+F0B7, and "o" before a tab, are the bullets that Word puts on the clipboard. Four digits are a
# year, and a capital with a full stop is an initial.
MARKER = re.compile(
    r"""(?![-*|:\ ]{3,}$)(?P<indent>\ *)
    (?: (?: (?P<number>[0-9]{1,3})[.)] | (?P<sign>[-*+–]) )
        (?: [\ \xa0]+ | (?<![*+])(?P<touching>)(?=[A-Z][a-z]) )
      | \(?(?P<label>[a-z]|[ivx]{2,4}|[A-Z](?=\))|(?<=\()[0-9]{1,2})[.)][\ \xa0]+
      | (?:[•◦▪‣●○■·\uf0b7]|o(?=\ \ ))[\ \xa0]* )
    (?=\S)""",
    re.VERBOSE,
)
NESTING = 2
# The labels of (a), (A), (i) and (1), in order, by the list's `type` in HTML.
SEQUENCES = {
    "a": list(ascii_lowercase),
    "A": list(ascii_uppercase),
    "i": "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv".split(),  # noqa: SIM905
    "1": [str(number) for number in range(1, 100)],
}


class Lists(Extension):
    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        for name in ("indent", "olist", "ulist"):
            md.parser.blockprocessors.deregister(name)
        md.parser.blockprocessors.register(ListProcessor(md.parser), "list", 90)


@dataclass
class Item:
    marker: re.Match[str]
    following: list[str] = field(default_factory=list)

    @property
    def number(self) -> int | None:
        return int(self.marker["number"]) if self.marker["number"] else None

    @property
    def last_line(self) -> str:
        return self.following[-1] if self.following else self.marker.string

    def holds(self, line: str) -> bool:
        return _indent(line) >= len(self.marker["indent"]) + NESTING

    def is_like(self, marker: re.Match[str] | None) -> bool:
        if marker is None:
            return False
        if marker["label"] or self.marker["label"]:
            return bool(_sequence(self.marker, marker))
        return bool(marker["number"]) == bool(self.marker["number"])

    def text(self) -> str:
        start = self.marker.end()
        margin = min([start, *(_indent(line) for line in self.following if self.holds(line))])
        following = (line[min(margin, _indent(line)) :] for line in self.following)
        return "\n".join([self.marker.string[start:], *following])


class ListProcessor(BlockProcessor):
    def test(self, parent: Element, block: str) -> bool:
        return any(map(MARKER.match, block.split("\n")))

    def run(self, parent: Element, blocks: list[str]) -> bool:
        lines = blocks[0].split("\n")
        start = _first_item(lines, blocks[1] if len(blocks) > 1 else "")
        if start is None:
            return False
        rest = ["\n".join(lines[start:]), *blocks[1:]]
        items = _take_items(rest)
        if items[0].marker["label"] and len(items) == 1:
            return False
        if start:
            self.parser.parseBlocks(parent, ["\n".join(lines[:start])])
        blocks[:] = rest
        self._build(parent, items)
        return True

    def _build(self, parent: Element, items: list[Item]) -> None:
        previous = items[0].number
        element = SubElement(parent, "ul" if previous is None else "ol")
        start = previous
        if label := items[0].marker["label"]:
            kind = _sequence(items[0].marker, items[1].marker)
            element.tag, start = "ol", SEQUENCES[kind].index(label) + 1
            element.set("type", kind)
        if start not in {None, 1}:
            element.set("start", str(start))
        is_loose = any("" in item.following for item in items)
        self.parser.state.set("looselist" if is_loose else "list")
        for item in items:
            child = SubElement(element, "li")
            # Numbers that jump were meant; "1." on every line asks to be counted.
            if previous is not None and item.number not in {previous, previous + 1}:
                child.set("value", str(item.number))
            previous = item.number
            self.parser.parseChunk(child, item.text())
        self.parser.state.reset()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _sequence(marker: re.Match[str], following: re.Match[str]) -> str:
    """The kind of list in which one label comes straight after the other, if there is one."""
    pair = marker["label"], following["label"]
    return next((kind for kind, labels in SEQUENCES.items() if pair in pairwise(labels)), "")


def _first_item(lines: list[str], next_block: str) -> int | None:
    markers = [MARKER.match(line) for line in [*lines, next_block.lstrip("\n")]]
    if not markers[0] and _indent(lines[0]) >= 4:
        return None
    for index, marker in enumerate(markers[:-1]):
        above = lines[index - 1] if index else ""
        if marker and _opens_list(marker, above, [m for m in markers[index + 1 :] if m]):
            return index
    return None


def _opens_list(marker: re.Match[str], above: str, later: list[re.Match[str]]) -> bool:
    """Where a marker could be the start of a wrapped line or a signature, it needs a second."""
    if marker["label"]:
        # "(a) this and\n(b) that" may be the middle of a wrapped sentence.
        return not runs_on(above) and any(_sequence(marker, other) for other in later)
    if marker["touching"] is not None:
        return any(other["touching"] is not None for other in later)
    if above.rstrip().endswith(":"):
        return True
    if marker["number"] and above:
        number = int(marker["number"])
        numbers = {int(other["number"]) for other in later if other["number"]}
        return bool(numbers & {number, number + 1}) or (number == 1 and not runs_on(above))
    if marker["sign"] == "–" or (marker["sign"] == "+" and above):
        return any(other["sign"] for other in later)
    return True


def _take_items(blocks: list[str]) -> list[Item]:
    """Remove one list from the front of `blocks`."""
    items: list[Item] = []
    while True:
        lines = blocks.pop(0).strip("\n").split("\n")
        for index, line in enumerate(lines):
            marker = MARKER.match(line)
            if marker and (not items or _is_next_item(items[-1], marker)):
                items.append(Item(marker))
            elif _belongs(items, lines, index):
                items[-1].following.append(line)
            else:
                blocks.insert(0, "\n".join(lines[index:]))
                return items
        while len(blocks) > 1 and not blocks[0].strip():
            blocks.pop(0)
        line = blocks[0].lstrip("\n") if blocks else ""
        if not (items[-1].holds(line) or items[-1].is_like(MARKER.match(line))):
            return items
        items[-1].following.append("")


def _is_next_item(item: Item, marker: re.Match[str]) -> bool:
    if item.holds(marker.string) or not item.is_like(marker):
        return False
    if item.number is None or not runs_on(item.last_line):
        return True
    return 0 <= int(marker["number"]) - item.number <= 3


def _belongs(items: list[Item], lines: list[str], index: int) -> bool:
    """Whether a line that is not the next item is more of the last one."""
    item, line = items[-1], lines[index]
    marker = MARKER.match(line)
    if item.holds(line):
        return True
    if marker and marker["label"]:
        return marker["label"] != items[0].marker["label"]  # Or else the letters start again.
    if marker:
        return bool(marker["number"]) and marker["number"] != "1" and runs_on(item.last_line)
    is_outdented = _indent(line) < len(item.marker["indent"]) and not line[:1].islower()
    if is_outdented or line.startswith(("# ", "##", ">", "[^", "|", "---")):
        return False
    # A sentence straight under a list of one-line items is the text going on.
    goes_on = line[:1].isupper() and len(items) > 1 and not runs_on(item.last_line)
    if goes_on and not any(other.following for other in items[-2:]):
        return any(map(MARKER.match, lines[index:]))
    return True
