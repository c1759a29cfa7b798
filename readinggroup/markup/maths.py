"""Keeps formulas out of Markdown's reach: lifts them from the text, and sets them in the tree."""

import re
from html import escape
from itertools import zip_longest
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, STX, AtomicString

from .formulas import Formula, find_formulas

# Markdown strips these two control characters from its input, so nobody can type a marker.
MARKER = re.compile(f"{STX}math([0-9]+){ETX}")


class Maths(Extension):
    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        formulas: list[Formula] = []
        md.ESCAPED_CHARS.append("$")
        md.preprocessors.register(LiftFormulas(formulas), "maths", 15)
        md.treeprocessors.register(PlaceFormulas(formulas), "maths", 5)


class LiftFormulas(Preprocessor):
    def __init__(self, formulas: list[Formula]) -> None:
        self.formulas = formulas

    def run(self, lines: list[str]) -> list[str]:
        self.formulas.clear()
        text, pieces, position = "\n".join(lines), [], 0
        for start, formula in find_formulas(text):
            if STX not in formula.source:  # It would span a block of code.
                pieces += [text[position:start], f"{STX}math{len(self.formulas)}{ETX}"]
                position = start + len(formula.source)
                self.formulas.append(formula)
        return "".join([*pieces, text[position:]]).split("\n")


class PlaceFormulas(Treeprocessor):
    """Works on the tree and not on HTML, so that a formula cannot break out of an attribute."""

    def __init__(self, formulas: list[Formula]) -> None:
        self.formulas = formulas

    def run(self, root: Element) -> None:
        if not self.formulas:
            return
        for element in list(root.iter()):
            for name, value in element.items():
                element.set(name, MARKER.sub(lambda found: self._at(found[1]).source, value))
            if element.tag == "code":
                element.text = MARKER.sub(self._as_code, element.text or "")
                continue
            element.text, children = self._split(element.text)
            for child in element:
                child.tail, following = self._split(child.tail)
                children += [child, *following]
            element[:] = _without_breaks_at_displays(element, children)

    def _at(self, number: str) -> Formula:
        return self.formulas[int(number)]

    def _as_code(self, found: re.Match[str]) -> str:
        return escape(self._at(found[1]).source, quote=False)

    def _split(self, text: str | None) -> tuple[str, list[Element]]:
        first, *rest = MARKER.split(text or "")
        elements = [_element(self._at(number)) for number in rest[::2]]
        for element, tail in zip(elements, rest[1::2], strict=True):
            element.tail = tail
        return first, elements


def _element(formula: Formula) -> Element:
    if formula.defines_macro:
        element, text = Element("code"), formula.source
    elif formula.tex:
        element, text = Element("span", {"class": "math"}), formula.tex
        if formula.is_displayed:
            element.set("data-display", "")
    else:
        element, text = Element("span"), formula.source
    # Markdown would take the `&x;` of an alignment for a character reference.
    element.text = AtomicString(text.replace("&", "&amp;"))
    return element


def _without_breaks_at_displays(parent: Element, children: list[Element]) -> list[Element]:
    """A displayed formula has a line of its own already."""
    kept: list[Element] = []
    for child, following in zip_longest(children, children[1:]):
        if child.tag == "br" and (
            (kept and _is_displayed(kept[-1]) and not (kept[-1].tail or "").strip())
            or (_is_displayed(following) and not (child.tail or "").strip())
        ):
            if kept:
                kept[-1].tail = (kept[-1].tail or "") + (child.tail or "")
            else:
                parent.text = (parent.text or "") + (child.tail or "")
        else:
            kept.append(child)
    return kept


def _is_displayed(element: Element | None) -> bool:
    return element is not None and "data-display" in element.attrib


def fenced_formula(source: str, *args: object, **kwargs: object) -> str:
    """A block of code in the language `math`, as GitHub has it."""
    if Formula(source, source).defines_macro:
        return f"<pre><code>{escape(source)}</code></pre>"
    return f'<p><span class="math" data-display="">{escape(source)}</span></p>'
