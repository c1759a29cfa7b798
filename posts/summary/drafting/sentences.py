"""Splitting a member's Markdown into whole sentences, each still valid Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from posts.summary.drafting import cues
from readinggroup.markup.formulas import find_formulas

_FENCED_CODE = re.compile(r"^[ \t]*(`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^[ \t]*\1|\Z)", re.M | re.S)
_DEFINITION = re.compile(r"^ {0,3}\[(?P<name>[^]\n]{1,100})]:[ \t]*(?P<target>\S*).*$", re.M)
_REFERENCE_LINK = re.compile(r"\[([^][\n]{1,300})]\[([^][\n]{0,100})]")
_IMAGE_OR_FOOTNOTE = re.compile(r" ?(?:!\[[^][\n]*]\([^()\n]*\)|\[\^[\w-]+])")
_CODE = re.compile("(?<!`)(`{1,3})(?!`)[^\n\U000f0000-\U000ffffd]{1,500}?\\1")
# Formulas and code sit out the splitting as one private-use character each.
_STAND_INS = range(0xF0000, 0xFFFFE)
_STAND_IN = re.compile("[\U000f0000-\U000ffffd]")

_NOT_PROSE = re.compile(r"\s*(?:>|\||[-=*_ ]{3,}$|[-:| ]{5,}$)|[^|]+ \| [^|]+ \| ")
_LIST_MARKER = re.compile(r"\s*(?:[-*+•◦–]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+")
_HEADING = re.compile(r"#{1,6}\s+(.*)|(?:\*\*|__)([^*_.?!]{1,200})(?:\*\*|__):?$")
_LABEL = re.compile(r"[*_]{0,2}(?P<label>[^\W\d][\w;'’/ -]{0,30}?)[*_]{0,2} ?[:：](?!//)[*_]{0,2}")

_CLOSERS = "\"'”’»)\\]*_」』）"
_STOP = re.compile(
    rf"(?<![.?!…؟।])[.?!…؟।]++[{_CLOSERS}]*+(?:\s+|(?<=[a-z]{{3}}\.)(?=The |This |They |We ))"
)
_WIDE_STOP = re.compile(rf"[。？！]++[{_CLOSERS}]*+\s*")
_ENDING = re.compile(rf"([.?!…؟।。？！])[{_CLOSERS}]{{0,4}}$")
_ENCLOSED = re.compile(
    r"""\([^()]{1,300}\) | \[[^][]{1,300}] | “[^“”]{1,400}” | «[^«»]{1,400}»
    | (?<!\w)"[^"]{1,400}"(?!\w) | (?<![\w*])(\*{1,2}|_{1,2})[^\s*_][^*_]{0,300}\1(?!\w)""",
    re.X,
)
_NEVER_LAST = re.compile(
    r"(?:\b(?i:e\.?g|i\.?e|cf|vs|viz|approx|resp|incl|figs?|eqn?s?|sect?|tab|thm|ch|pp?|vol|refs?"
    r"|dr|prof|mrs?|ms|st|proc|conf|intl?|univ|w\.r\.t|a\.k\.a|z\. ?b|bzw|vgl|ca|p\. ?ej)"
    r"|(?:^|[:;] )\d{1,2})\.$"
)
_SELDOM_LAST = re.compile(r"\b(?:al|etc|[Nn]o|[A-ZÀ-Þz]|(?:[A-Za-z]\.)+[A-Za-z])\.$")
_USUAL_OPENER = re.compile(
    r"(?:The|This|That|These|They|Their|There|Then|It|Its|I|We|My|In|For|A|An|But|So|To|If|As"
    r"|However|Also|What|Why|How|When|While|Although|Overall)\b(?!\.)"
)
_WIDE_LETTER = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Block:
    """A paragraph, list item or heading. `label` is the "Summary" of "Summary: It works"."""

    sentences: list[str]
    label: str = ""
    is_heading: bool = False
    is_item: bool = False


def split(markdown: str) -> list[Block]:
    """The writer's own prose: code blocks, tables, figures and block quotes are left out."""
    held: list[str] = []

    def hold(source: str) -> str:
        # A TeX comment ends with its line, so it cannot be folded into one.
        held.append(re.sub(r"(?<!\\)%.*\n", " ", source))
        return chr(_STAND_INS[len(held) - 1])

    def restore(text: str) -> str:
        text = _STAND_IN.sub(lambda match: held[ord(match[0]) - _STAND_INS.start], text)
        return " ".join(text.split())

    text = _FENCED_CODE.sub("\n", _STAND_IN.sub("", "\n".join(markdown.splitlines())))
    pieces, end = [], 0
    for start, formula in find_formulas(text):
        if formula.tex:
            pieces += [text[end:start], hold(formula.source)]
            end = start + len(formula.source)
    text = _stand_alone(_CODE.sub(lambda code: hold(code[0]), "".join([*pieces, text[end:]])))
    text = re.sub(rf"(?<![.?!\s])\n\s*({_STAND_IN.pattern}[.,]?)[ \t]*$", r" \1", text, flags=re.M)
    text = re.sub(rf"({_STAND_IN.pattern},?)[ \t]*\n\s*(?=[a-z])", r"\1 ", text)
    return [
        Block(
            [restore(each) for each in block.sentences],
            block.label,
            block.is_heading,
            block.is_item,
        )
        for block in _blocks(text)
    ]


def ending(sentence: str) -> str:
    """The mark that closes a sentence, or nothing if the writer gave none."""
    match = _ENDING.search(sentence[-5:])
    return match[1] if match else ""


def length(text: str) -> int:
    """In words. Chinese and Japanese have no spaces, and about two characters to a word."""
    return len(text.split()) + len(_WIDE_LETTER.findall(text)) // 2


def join(sentences: list[str]) -> str:
    """Running text, with a full stop lent to any list item that would run into the next."""
    stopped = [each if ending(each) else f"{each.rstrip(',;')}." for each in sentences[:-1]]
    return " ".join(stopped + sentences[-1:])


def _stand_alone(text: str) -> str:
    """Cut the ties from a sentence to other parts of its post."""
    targets = {match["name"].lower(): match["target"] for match in _DEFINITION.finditer(text)}

    def inline(match: re.Match[str]) -> str:
        target = targets.get((match[2] or match[1]).lower())
        return f"[{match[1]}]({target})" if target else match[0]

    return _IMAGE_OR_FOOTNOTE.sub("", _REFERENCE_LINK.sub(inline, _DEFINITION.sub("", text)))


def _blocks(text: str) -> Iterator[Block]:
    for lines in _runs_of_lines(text):
        first, body = lines[0], " ".join(line.strip() for line in lines)
        if _NOT_PROSE.match(first) or (first.startswith(("    ", "\t")) and _is_code(body)):
            continue
        if heading := _HEADING.match(body):
            yield Block([heading[1] or heading[2]], is_heading=True)
            continue
        marker = _LIST_MARKER.match(body)
        body = body[marker.end() :] if marker else body
        label = _label(body)
        if label and cues.SECTION_LABEL.search(label["label"].lower()):
            rest = _sentences(body[label.end() :].strip())
            yield Block(rest, label["label"], is_item=bool(marker))
        else:
            yield Block(_sentences(body), is_item=bool(marker))


def _is_code(indented: str) -> bool:
    """People also indent paragraphs and nested lists."""
    return not _LIST_MARKER.match(indented) and not ending(indented)


def _label(line: str) -> re.Match[str] | None:
    """Up to three words and a colon, unless they begin a sentence, as "We have:" does."""
    match = _LABEL.match(line.strip())
    if not match or len(match["label"].split()) > 3:
        return None
    is_clause = re.search(r"\b(?:I|[Ww]e|[Tt]hey|[Ii]t|is|are|was|propose?s?)\b", match["label"])
    return None if is_clause else match


def _runs_of_lines(text: str) -> Iterator[list[str]]:
    """Lines that belong together, whether the writer wraps by hand or starts a line a paragraph."""
    for paragraph in re.split(r"\n\s*\n", text):
        lines = [line.rstrip() for line in paragraph.split("\n") if line.strip()]
        run = lines[:1]
        for previous, line in pairwise(lines):
            if _breaks(previous, line):
                yield run
                run = []
            run.append(line)
        if run:
            yield run


def _breaks(previous: str, line: str) -> bool:
    start = line.lstrip()
    if _LIST_MARKER.match(line) or _NOT_PROSE.match(line) or _HEADING.match(start):
        return True
    if _HEADING.match(previous) or start.startswith(("http", "www.", "(http", "-", "—", "~")):
        return True
    if start[0].islower() or (start[0].isdigit() and not ending(previous)):
        return False
    if _label(start) or previous.endswith((":", "：", "?")):
        return True
    # Text wrapped by hand or by a PDF fills its lines; a header line or sign-off does not.
    is_cut_short = re.search(r"(?:[,;]|\b(?:the|an?|of|by|and|in|on|to|for|with))$", previous[-6:])
    is_full = 55 <= len(previous) <= 100 and not _label(previous)
    return not (is_cut_short and len(previous) > 20) and (bool(ending(previous)) or not is_full)


def _sentences(text: str) -> list[str]:
    # Nothing ends inside brackets, quotation marks or emphasis, only with them.
    masked = _ENCLOSED.sub(lambda match: re.sub(r"\s|[。？！](?!.$)", "\0", match[0]), text)
    cuts = {match.end() for match in _WIDE_STOP.finditer(masked)}
    cuts |= {match.end() for match in _STOP.finditer(masked) if _is_end(text, match)}
    pieces = (text[start:end].strip() for start, end in pairwise([0, *sorted(cuts), len(text)]))
    return [piece for piece in pieces if piece]


def _is_end(text: str, stop: re.Match[str]) -> bool:
    before = text[max(0, stop.start() - 12) : stop.start() + 1]
    after = text[stop.end() : stop.end() + 12]
    mark = stop[0].rstrip()
    if re.match(r"\(?[2-9]\)", after):  # The middle of a list run into the sentence.
        return False
    if mark == "." and _NEVER_LAST.search(before):
        return False
    if mark == "." and _SELDOM_LAST.search(before):
        return bool(_USUAL_OPENER.match(after))
    # Some people never capitalise, so a plain stop after a plain word is enough.
    return not after[:1].islower() or (len(mark) == 1 and bool(re.search(r"[^\W\d]{3}.$", before)))
