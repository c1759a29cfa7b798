"""The plain text that a BibTeX field stands for."""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

from .record import one_line

_PLAIN = {
    "---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": "",
    r"\LaTeX": "LaTeX", r"\TeX": "TeX", r"\BibTeX": "BibTeX", r"\slash": "/", r"\textbar": "|",
    r"\textquotesingle": "'", r"\textquotedbl": '"', r"\textless": "<", r"\textgreater": ">",
    r"\textbraceleft": "{", r"\textbraceright": "}", r"\textunderscore": "_",
    r"\textasciicircum": "^", r"\textasciitilde": "~",
}  # fmt: skip

# The decoder is slow, and takes a stray % or $ for syntax, so it is given only these pieces.
_PIECE = re.compile(
    r"""
    (?P<style>\\(?:text(?:it|bf|sc|tt|sf|rm|up|normal)|emph|mbox|url|mkbib[a-z]+|enquote)\b\s*
      | \\(?:it|em|bf|sc|tt|rm|relax)\b\s* | \\noopsort\{[^{}]*\})
    | \\(?:["'`^~=.]|[bcdvuHkr](?=[ {]))\s?(?:\{\s?\\?\w\}|\\[ij]\b(?:\{\}|\s)?|\w)  # an accent
    | \\[`'^~ud]\{\\[`'^~ud]\{\w\}\}                                       # two, on one letter
    | \$(?!\s)(?:\\.|[^$\\]){1,200}\$(?!\d)                                # a formula, not a price
    | \\(?:frac|sqrt|math[a-z]+|ensuremath|href)(?:\{[^{}]{1,200}\}){1,2}
    | \\[A-Za-z]+(?:\s(?=[a-z]))? | \\. | ---? | `` | '' | [~{}]
    """,
    re.VERBOSE,
)
_decoder = LatexNodes2Text()


def to_text(latex: str) -> str:
    return one_line(_PIECE.sub(lambda piece: "" if piece["style"] else _decoded(piece[0]), latex))


@lru_cache(maxsize=2000)
def _decoded(piece: str) -> str:
    if piece.rstrip() in _PLAIN:
        return _PLAIN[piece.rstrip()] + piece[len(piece.rstrip()) :]
    try:
        return str(_decoder.latex_to_text(piece.removesuffix("{}")))
    except (LookupError, AttributeError, TypeError, ValueError, RecursionError):
        return ""  # The decoder fails in all these ways on a command that lacks its arguments.
