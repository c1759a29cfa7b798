"""Finds the formulas in a text, and tells them from prices, code and escaped brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

ENVIRONMENTS = (
    "align|alignat|aligned|array|cases|CD|displaymath|eqnarray|equation|flalign|gather|gathered"
    "|math|multline|split|[bBpvV]?matrix"
)
SAME_PARAGRAPH = r"(?!\n[ >]*\n)"
CANDIDATE = re.compile(
    rf"""
      \$\$(?P<dollars>(?:\\.|[^\\$`]|\$(?!\$))++)\$\$
    | \\\[(?P<brackets>(?:\\[^\]\[]|[^\\`])++)\\\]
    | \\\((?P<parentheses>(?:\\[^()]|{SAME_PARAGRAPH}[^\\`])++)\\\)
    | (?P<environment>\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}[^`]*?\\end\{{(?P=name)\}})
    | \$(?P<dollar>(?:\\(?:text\w*|mbox)\{{[^{{}}]*\}}|\\[^(\[]|{SAME_PARAGRAPH}[^\\$`])++)\$
    # LaTeX's quotation marks, which Markdown would pair up as the ends of a piece of code.
    | (?<![\w`])(?P<quotation>``|`)(?=\w[^`\n]*?\S'(?![\w`]))(?![^`\n]*[^\s`(]`)
    | (?<=\w)(?P<apostrophe>`)(?=(?:[dmst]|ll|re|ve)\b)
    # In code, in an address and after a backslash, a dollar sign opens nothing.
    | (?P<ticks>`++)(?:{SAME_PARAGRAPH}.)+?(?<!`)(?P=ticks)(?!`) | `+
    | https?://[^\s)|]+ | \\.
    """,
    re.VERBOSE | re.DOTALL,
)
NOTATION = re.compile(r"[\\^_={}<>+]|^\s*[^\W\d]\s*$|\w\(")
PADDED_SYMBOLS = re.compile(r" (?=.*[a-zA-Z])(?!.*[^\W\d]{2})[\w(\[|-].*[\w)\]|'] ")
WORD_CHARACTER = re.compile(r"[a-zA-Z0-9]")
PRICE = re.compile(r"\.?\d[^\s\\^]*(?:\s+\d\S*)?\s+[^\W\d_]{2}")
BEFORE_AN_OPENING = re.compile(r"[\s(][*_\"“‘\[]{0,3}\Z")
FORMULA_END = re.compile(r"[\w})\]|']")
TEX = re.compile(r"[\\^{]")
TWO_WORDS = re.compile(r"[^\W\d_]{2,}[,.;:]?\s+[^\W\d_]{2,}")
CITATION = re.compile(r"[\d,;\s–-]+|[^\W\d_]{2,}[\w\s.,;&]*|\.\.\.|…")
DEFINES_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|[egx]?def|(?:future)?let|global)"
    r"(?![A-Za-z])"
)


@dataclass(frozen=True)
class Formula:
    source: str
    tex: str = ""
    is_displayed: bool = False

    @property
    def defines_macro(self) -> bool:
        return bool(DEFINES_MACRO.search(self.tex))


def find_formulas(text: str) -> Iterator[tuple[int, Formula]]:
    """Yield each formula with its position. One with no TeX is only to be shown as typed."""
    position = 0
    while found := CANDIDATE.search(text, position):
        position = found.end()
        kind = found.lastgroup
        if kind in {"quotation", "apostrophe"}:
            yield found.start(), Formula(found[0])
        elif kind and kind != "ticks":
            if _is_maths(kind, found):
                tex = _unquoted(found[kind], text, found.start()).strip()
                yield found.start(), Formula(found[0], tex, kind not in {"dollar", "parentheses"})
            else:
                # Its closing sign may be the opening of a real formula.
                position = found.start() + (1 if kind == "dollar" else 2)


def _is_maths(kind: str, found: re.Match[str]) -> bool:
    tex = found[kind]
    if not tex.strip():
        return False
    if kind == "dollar":
        text, start, end = found.string, found.start(), found.end()
        return _is_between_dollars(text[start - 1 : start], tex, text[end : end + 1])
    if TWO_WORDS.search(tex) and not NOTATION.search(tex):
        return False
    if kind == "brackets":
        return not CITATION.fullmatch(tex)
    if kind == "dollars" and "\n\n" in tex.strip():
        # An unclosed formula must not swallow the paragraphs up to the next one.
        return all(TEX.search(part) or not TWO_WORDS.search(part) for part in tex.split("\n\n"))
    return True


def _is_between_dollars(before: str, tex: str, after: str) -> bool:
    """Whether two dollar signs are a pair, and not the signs of two prices or variables."""
    is_amount, opens_another = tex[0].isdigit(), WORD_CHARACTER.match(after) is not None
    if BEFORE_AN_OPENING.search(tex) and after.strip() and after not in ".,;:!?)":
        return False  # $3 or $8
    if PRICE.match(tex) and (opens_another or not FORMULA_END.match(tex[-1])):
        return False  # $3 for *$x^2$*
    if TEX.search(tex):
        return True
    if opens_another and len(tex) > 1 and tex[-1] in "-–—/:,":
        return False  # $5-$10, $HOME/$USER
    if (is_amount and after.isdigit()) or before.isdigit():
        return tex[0] == "_"  # $5+$6, 10$ or 20$
    if opens_another and WORD_CHARACTER.match(before):
        return tex[0] == "_"  # H$_2$O, but not frame$age+frame$sex
    if tex != tex.strip():
        is_formula = NOTATION.search(tex) or PADDED_SYMBOLS.fullmatch(tex)
        return bool(is_formula) and not TWO_WORDS.search(tex)
    return not (is_amount and TWO_WORDS.search(tex))


def _unquoted(tex: str, text: str, start: int) -> str:
    """Drop the `>` that begins each line of a formula inside a quotation."""
    if "\n" in tex and text[text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">"):
        return re.sub(r"\n(?: *>)+ ?", "\n", tex)
    return tex
