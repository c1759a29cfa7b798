"""Finds the TeX behind the ways that blogs show maths."""

import re
from html import escape, unescape
from urllib.parse import parse_qs, unquote

from bs4 import BeautifulSoup

_SCRIPT = re.compile(
    r"""<script\b[^<>]*?type=["']math/tex([^<>]*+)>((?:(?!</?script).)*+)</script>""", re.DOTALL
)
_MATHML = re.compile(r"<math\b([^<>]*+)>((?:(?!</?math\b).)*+)</math>", re.DOTALL)
_ANNOTATION = re.compile(r"""encoding=["']application/x-tex["']>([^<]*+)""")
# A formula copied from a page brings its typeset form along with its TeX.
_TYPESET_CLASS = re.compile(r"\b(?:katex-html|MathJax(?:_[A-Za-z_]+)?\b|mwe-math-fallback-image)")
_PICTURE_SETTINGS = re.compile(r"\\(?:inline|dpi\{\d+\}|bg[_{]\w+\}?|fn_\w+)\s*")


def spell_out(html: str) -> str:
    """Write MathJax's scripts and annotated MathML as formulas between delimiters."""
    html = _SCRIPT.sub(lambda match: _as_html(match[2], "display" in match[1]), html)
    return _MATHML.sub(_mathml, html)


def without_typeset_copies(html: str) -> str:
    if not _TYPESET_CLASS.search(html):
        return html
    page = BeautifulSoup(html, "html.parser")
    for copy in page.find_all(class_=_TYPESET_CLASS):
        copy.extract()
    return str(page)


def in_image(address: str, alt: str, classes: list[str]) -> str:
    """The formula that an image draws, between delimiters, or nothing if it is a picture."""
    path, _, query = address.partition("?")
    parameters = parse_qs(query)
    if path.endswith("latex.php"):
        tex = parameters.get("latex", [alt])[0]
    elif parameters.get("cht") == ["tx"]:
        tex = parameters.get("chl", [alt])[0]
    elif "codecogs.com/" in path or path.endswith(("mathtex.cgi", "mimetex.cgi")):
        tex = unquote(query).replace("&space;", " ").replace("&plus;", "+")
    elif "quicklatex" in path or "/media/math/" in path or {"latex", "tex"} & set(classes):
        tex = alt
    else:
        return ""
    return _delimited(_PICTURE_SETTINGS.sub("", tex), display=False)


def _mathml(match: re.Match[str]) -> str:
    annotation = _ANNOTATION.search(match[2])
    return _as_html(unescape(annotation[1]), "block" in match[1]) if annotation else match[0]


def _as_html(tex: str, display: bool) -> str:
    return escape(_delimited(tex, display=display))


def _delimited(tex: str, *, display: bool) -> str:
    tex = " ".join(re.sub(r"(?m)(?<!\\)%.*\n", "\n", tex).split())
    if not tex or tex.startswith(("\\[", "$")):
        return tex
    return f"$${tex}$$" if display else f"${tex}$"
