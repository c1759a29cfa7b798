"""The plain text that a BibTeX field stands for."""

import re
from functools import lru_cache

from pylatexenc import latex2text, latexwalker, macrospec

from .record import one_line

_SYMBOLS = {
    "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "textquotesingle": "'",
    "textquotedbl": '"', "textless": "<", "textgreater": ">", "textunderscore": "_", "textbar": "|",
    "textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^", "textasciitilde": "~",
    "slash": "/",
}  # fmt: skip
_WRAPPERS = {
    **dict.fromkeys(["texttt", "textsf", "textup", "textnormal", "mbox", "url", "mkbibemph"], "%s"),
    **dict.fromkeys(["enquote", "mkbibquote"], "“%s”"),
    "noopsort": "",
}
_PUNCTUATION = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
_SPECIAL = re.compile("|".join(map(re.escape, _PUNCTUATION)))
# Most commands are accents. Each is decoded by itself, and remembered, as the decoder is slow.
_ACCENT = re.compile(
    r"""\\(?:["'`^~=.]|[cvuHkr](?=[ {])) ?"""
    r"(?:\{(?:\\[ij]|\w)\}|\\[ij]\b(?:\{\}| )?|[a-zA-Z])|\\[%&#]"
)

_syntax = latexwalker.get_default_latex_context_db()
_syntax.add_context_category(
    "bibliography", prepend=True, macros=[macrospec.MacroSpec(name, "{") for name in _WRAPPERS]
)
_meanings = latex2text.get_default_latex_context_db()
_meanings.add_context_category(
    "bibliography",
    prepend=True,
    macros=[latex2text.MacroTextSpec(name, text) for name, text in (_SYMBOLS | _WRAPPERS).items()],
)
_decoder = latex2text.LatexNodes2Text(latex_context=_meanings)


def to_text(latex: str) -> str:
    latex = _ACCENT.sub(lambda accent: _accented(accent[0]), latex) if "\\" in latex else latex
    # Tools leave these unescaped, meaning the characters themselves.
    is_priced = len(re.findall(r"(?<!\\)\$", latex)) % 2 or re.search(r"\$\d[^$\\^_]* \$\d", latex)
    if "\\" in latex or ("$" in latex and not is_priced):
        escaped = re.sub(r"(?<!\\)[%&#$]" if is_priced else r"(?<!\\)[%&#]", r"\\\g<0>", latex)
        try:
            return one_line(_decoded(escaped))
        except (
            latexwalker.LatexWalkerError,
            RecursionError,
            LookupError,
            AttributeError,
            TypeError,
            ValueError,
        ):
            pass  # The decoder fails in all these ways on commands that lack their arguments.
    return one_line(_SPECIAL.sub(lambda mark: _PUNCTUATION[mark[0]], latex))


@lru_cache(maxsize=1000)
def _accented(command: str) -> str:
    return _decoded(command.replace("{}", "").rstrip())


def _decoded(latex: str) -> str:
    return str(_decoder.latex_to_text(latex, latex_context=_syntax))
