"""Headings, quotations, tables, indentation and line breaks, made to swallow nothing."""

import re
from itertools import zip_longest
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import (
    BlockProcessor,
    BlockQuoteProcessor,
    HashHeaderProcessor,
    SetextHeaderProcessor,
)
from markdown.extensions.tables import TableProcessor
from markdown.inlinepatterns import SimpleTagInlineProcessor, SimpleTextInlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, STX

from .wrapping import keep_line_breaks

# Products such as (a+b)*(c+d), and Python's __init__, are not emphasis.
NOT_EMPHASIS = (
    r"((?<=[)\]])\*(?=[\w(\[])|(?<=\w)\*(?=\()"
    r"|\b__(?:init|main|name|call|len|getitem)__\b|\b__\w+__(?=\(|\.\w))"
)
# Bold that touches the next word: in a script that has no spaces, after a label's colon, or as
# the letters of an acronym.
TOUCHING_BOLD = (
    r"(\*\*)((?=[^*\n]*[\u3000-\ud7af])[^\s*][^*\n]*|\w[^*\n]*:|(?<![\w)\]]\*\*)[A-Za-z]+)\*\*"
)


class Blocks(Extension):
    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        parser = md.parser
        parser.blockprocessors.register(IndentedProse(parser), "indented_prose", 85)
        parser.blockprocessors.register(Table(parser, {"use_align_attribute": True}), "table", 75)
        parser.blockprocessors.register(Heading(parser), "hashheader", 70)
        parser.blockprocessors.register(UnderlinedHeading(parser), "setextheader", 60)
        parser.blockprocessors.register(Quotation(parser), "quote", 20)
        md.ESCAPED_CHARS.append("|")
        md.inlinePatterns.register(SimpleTextInlineProcessor(NOT_EMPHASIS), "not_emphasis", 65)
        md.inlinePatterns.register(SimpleTagInlineProcessor(TOUCHING_BOLD, "strong"), "bold", 55)
        md.treeprocessors.register(LineBreaks(md), "line_breaks", 30)
        md.treeprocessors.register(HeadingLevels(md), "heading_levels", 8)


class Heading(HashHeaderProcessor):
    """Not `#nlp` or `# of tokens`, and `C#` keeps its sign."""

    RE = re.compile(r"(?:^|\n)(?P<level>#{1,6}) +(?!of )(?P<header>\S.*?)(?: +#+)? *(?:\n|$)")


class UnderlinedHeading(SetextHeaderProcessor):
    """Not the `--` above a signature, nor a rule under a sentence."""

    RE = re.compile(r"^.*?(?<!\.)\n(?:={3,}|-{3,}) *(\n|$)", re.MULTILINE)


class Quotation(BlockQuoteProcessor):
    """Not `>50%` or `>= 3`."""

    RE = re.compile(r"(^|\n) {0,3}>(?![=\d]) ?(.*)")


class IndentedProse(BlockProcessor):
    """An indented paragraph or formula is not code."""

    SENTENCE = re.compile(r"\s+[\"“(]?[A-Z][^\s=]*(?: +[^\s=_{}]+){5}")
    FORMULA = re.compile(rf"\s+{STX}math\d+{ETX}[.,]?\s*$")

    def test(self, parent: Element, block: str) -> bool:
        if not block.startswith("    ") or (len(parent) and parent[-1].tag == "pre"):
            return False
        is_sentence = self.SENTENCE.match(block) and not block.split()[0].isupper()
        return bool(is_sentence or self.FORMULA.match(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        blocks[0] = blocks[0].lstrip()


class Table(TableProcessor):
    """May stand straight under a line of text, and keeps cells that have no column."""

    RULE = re.compile(r"^(?=.*\|)(?=.*-)[ |:-]+$", re.MULTILINE)

    def _parts(self, block: str) -> tuple[str, str]:
        rule = self.RULE.search(block)
        start = block.rfind("\n", 0, max(rule.start() - 1, 0)) + 1 if rule else 0
        return block[:start], block[start:]

    def test(self, parent: Element, block: str) -> bool:
        return "|" in block and super().test(parent, self._parts(block)[1])

    def run(self, parent: Element, blocks: list[str]) -> None:
        above, table = self._parts(blocks.pop(0))
        if above:
            self.parser.parseBlocks(parent, [above.rstrip("\n")])
        end = table.find("\n", table.rfind("|"))
        if end > 0:
            table, blocks[:0] = table[:end], [table[end + 1 :]]
        super().run(SubElement(parent, "div", {"class": "scroll", "tabindex": "0"}), [table])

    def _build_row(self, row: str, parent: Element, align: list[str | None]) -> None:
        cells = self._split_row(row)  # type: ignore[attr-defined]
        widened = [alignment for alignment, _ in zip_longest(align, cells)]
        super()._build_row(row, parent, widened)  # type: ignore[misc]


class LineBreaks(Treeprocessor):
    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag in {"p", "li"} and element.text and "\n" in element.text:
                element.text = keep_line_breaks(element.text.strip())


class HeadingLevels(Treeprocessor):
    """The page has the only first-level heading."""

    def run(self, root: Element) -> None:
        if root.find(".//h1") is not None:
            for element in root.iter():
                if element.tag in {"h1", "h2", "h3", "h4", "h5"}:
                    element.tag = f"h{int(element.tag[1]) + 1}"
