"""A blog's HTML as Markdown that a person would be content to edit."""

import re
from html import unescape
from textwrap import indent
from typing import Any
from urllib.parse import quote, urljoin

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement
from django.utils.translation import gettext as _
from markdownify import MarkdownConverter

from . import formulas
from .tags import TAG, escape_stray_brackets
from .tidying import tidy

# Parsers slow down sharply on deep nesting. Past these counts, a post comes in as bare text.
MAX_TAGS = 20_000
MAX_TEX_ENVIRONMENTS = 1000
MAX_SPANNED_COLUMNS = 20

_LANGUAGE = re.compile(r"(?:language-|lang[-:]|brush: ?)([\w+#]+)")
_LINE_TAG = re.compile(r"<br ?/?>|</(?:p|div|li|tr)>", re.IGNORECASE)
_LINE = re.compile(r"^((?:> |[-*] +|\d+\. |#+ )*+)(?!\|)(.*\w.*)", re.MULTILINE)
_PICTURE_FILE = re.compile(r"\.(?:png|jpe?g|gif|webp|svg)$", re.IGNORECASE)
_SCRIPTS = {
    "sub": ("_", str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")),
    "sup": ("^", str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")),
}


def to_markdown(html: str, *, url: str = "") -> str:
    """`url` is the page's old address, from which its relative links are completed."""
    if html.count("<") > MAX_TAGS or html.count("\\begin") > MAX_TEX_ENVIRONMENTS:
        return _bare_text(html)
    tidied = tidy(html)
    if "<" not in tidied:
        return unescape(tidied)
    try:
        return str(Converter(url).convert_soup(BeautifulSoup(tidied, "html.parser"))).strip()
    except RecursionError:
        return _bare_text(html)


def _bare_text(html: str) -> str:
    return unescape(TAG.sub("", _LINE_TAG.sub("\n", escape_stray_brackets(html)))).strip()


# Its type stubs leave out the methods that it asks subclasses to override.
BaseConverter: Any = MarkdownConverter


class Converter(BaseConverter):  # type: ignore[misc]
    def __init__(self, url: str) -> None:
        super().__init__(
            escape_asterisks=False,
            escape_underscores=False,
            heading_style="atx",
            table_infer_header=True,
        )
        self.url = url

    def convert_gap(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags else "\n\n"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n" if "pre" in parent_tags else " " if "_inline" in parent_tags else "  \n"

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text.removesuffix("\n") + "\n"
        return str(super().convert_div(el, text, parent_tags))

    convert_address = convert_center = convert_dd = convert_details = convert_div
    convert_dt = convert_figure = convert_summary = convert_div

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n" + str(super().convert_blockquote(el, text, parent_tags))

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Markdown's emphasis cannot span lines or start inside a word."""
        if {"_noformat", el.name} & parent_tags or "```" in text:
            return text
        if _touch(_edge(el.previous_sibling, -1), text[:1]) or _touch(
            _edge(el.next_sibling, 0), text[-1:]
        ):
            return text
        sign = {"b": "**", "s": "~~"}.get(el.name, "*")

        def wrap(line: re.Match[str]) -> str:
            before, words, after = line[2].partition(line[2].strip())
            return f"{line[1]}{before}{sign}{words}{sign}{after}"

        return _LINE.sub(wrap, text)

    convert_i = convert_s = convert_b

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        sign, small = _SCRIPTS[el.name]
        if re.fullmatch(r"[-−+0-9]+", text):
            return text.translate(small)
        script = el.get_text().strip()
        is_formula = re.fullmatch(r"[-−+=,()/ \w]{1,20}", script) and "_" not in script
        if not is_formula or script in {"st", "nd", "rd", "th"} or el.a or "pre" in parent_tags:
            return text
        return f"\\({sign}{{{script}}}\\)"

    convert_sup = convert_sub

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = text.replace("\xa0", " ").strip("\n").rstrip()
        if "_inline" in parent_tags:
            return str(self.convert_code(el, " ".join(code.split()), parent_tags))
        classes = " ".join(name for tag in (el, el.code) if tag for name in _classes(tag))
        language = _LANGUAGE.search(classes)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"\n\n{fence}{language[1] if language else ''}\n{code}\n{fence}\n\n" if code else ""

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = self._address(el, "href")
        if not address or "_noformat" in parent_tags:
            return text
        label = " ".join(text.split())
        before, after = " " * text[:1].isspace(), " " * text[-1:].isspace()
        if label.startswith("![") and el.img and not el.get_text().strip():
            # A thumbnail that opens its own picture is one link, not two.
            if _PICTURE_FILE.search(address):
                return f"![{_alt(el.img)}]({address})"
            return f"[{_alt(el.img)}]({address}) {label}"
        if not label:
            return text
        if el.get_text().strip() == address and address.startswith("http"):
            return f"{before}<{address}>{after}"
        return f"{before}[{_label(label)}]({address}){after}"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        alt, classes = str(el.get("alt", "")), _classes(el)
        if formula := formulas.in_image(str(el.get("src", "")), alt, classes):
            return formula
        if {"emoji", "wp-smiley"} & set(classes):
            return alt
        address = self._address(el, "src")
        return f"![{_alt(el)}]({address})" if address else f"[{_alt(el)}]"

    def convert_video(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = self._address(el, "src")
        return f"\n\n<{address}>\n\n" if address.startswith("http") else text

    convert_audio = convert_embed = convert_iframe = convert_source = convert_video

    def process_tag(self, node: Tag, parent_tags: set[str] | None = None) -> str:
        if node.name == "table" and _is_layout(node):
            for part in [node, *node.select("tbody, td, tfoot, th, thead, tr")]:
                part.name = "div"
        if node.name == "table":
            _fill_under_tall_cells(node)
        if node.name in {"ol", "ul"}:
            # Editors put a sublist beside the item that it belongs to.
            for sublist in node(["ol", "ul"], recursive=False):
                if item := sublist.find_previous_sibling("li"):
                    item.append(sublist)
        if re.fullmatch("h[1-6]", node.name) and not node.get_text().strip() and not node.img:
            return ""
        if node.name == "ol":
            start = str(node.get("start", ""))
            first = int(start) if re.fullmatch("[0-9]{1,4}", start) else 1
            for number, item in enumerate(node("li", recursive=False), first):
                item["marker"] = f"{number}. "
        return str(super().process_tag(node, parent_tags))

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """As markdownify's own, which counts the earlier items again for each one."""
        marker = str(el.get("marker", "- "))
        body = indent(text.strip(), " " * len(marker)).lstrip()
        return f"{marker}{body}\n" if body else ""

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        outside_formulas = re.sub(r"(\$[^$]*\$)|\|", lambda bar: bar[1] or "\\|", text)
        return str(super().convert_td(el, outside_formulas, parent_tags))

    convert_th = convert_td

    def _address(self, el: Tag, attribute: str) -> str:
        address = str(el.get(attribute, "")).strip()
        if not address or address.startswith("#"):
            return ""
        if address.startswith("www."):
            address = f"//{address}"
        try:
            address = urljoin(self.url, f"https:{address}" if address[:2] == "//" else address)
        except ValueError:
            return ""
        is_balanced = address.count("(") == address.count(")")
        unsafe = r"[\s<>\"`\\$|]" if is_balanced else r"[\s<>\"`\\$|()]"
        return re.sub(unsafe, lambda sign: quote(sign[0]), address)


def _is_layout(table: Tag) -> bool:
    """Blogger frames each captioned picture in a table of one column."""
    rows = table.find_all("tr")
    return bool(table.find(["table", "pre"])) or all(len(row(["td", "th"])) < 2 for row in rows)


def _fill_under_tall_cells(table: Tag) -> None:
    """Markdown has no cell that spans rows, and those beside one would slide out of place."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(table("tr")):
        column = 0
        for cell in row(["td", "th"]):
            while covered_until.get(column, 0) > number:
                cell.insert_before(Tag(name="td"))
                column += 1
            for _column in range(_span(cell, "colspan")):
                if column < MAX_SPANNED_COLUMNS:
                    covered_until[column] = number + _span(cell, "rowspan")
                column += 1


def _span(cell: Tag, attribute: str) -> int:
    span = str(cell.get(attribute, ""))
    return int(span) if re.fullmatch("[1-9][0-9]?", span) else 1


def _edge(neighbour: PageElement | None, place: int) -> str:
    return neighbour[place] if isinstance(neighbour, str) and neighbour else ""


def _touch(outside: str, inside: str) -> bool:
    return outside.isalnum() and not inside.isspace()


def _classes(tag: Tag) -> list[str]:
    return list(tag.get("class") or [])


def _alt(image: Tag) -> str:
    return _label(" ".join(str(image.get("alt", "")).split())) or _("Image")


def _label(text: str) -> str:
    if text.count("[") == text.count("]"):
        return text
    return text.replace("[", "&#91;").replace("]", "&#93;")
