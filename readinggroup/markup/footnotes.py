"""Footnotes' numbers and anchors."""

from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor


class Footnotes(Extension):
    """Goes with Markdown's own `footnotes` extension, and runs after it."""

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        md.treeprocessors.register(FootnoteOrder(md), "footnote_order", 9)
        md.treeprocessors.register(FootnoteAnchors(md), "footnote_anchors", 6)


class FootnoteOrder(Treeprocessor):
    """Numbers footnotes as a reader meets them. One that nothing refers to comes last.

    Markdown's own setting for this counts the marks in lists and quotations after the rest.
    """

    def run(self, root: Element) -> None:
        notes = root.find("div[@class='footnote']/ol")
        if notes is None:
            return
        numbers: dict[str | None, int] = {}
        for mark in root.iterfind(".//a[@class='footnote-ref']"):
            mark.text = str(numbers.setdefault(mark.get("href"), len(numbers) + 1))
        notes[:] = sorted(notes, key=lambda n: numbers.get(f"#{n.get('id')}", len(numbers) + 1))
        for number, note in enumerate(notes, start=1):
            for backlink in note.iterfind(".//a[@class='footnote-backref']"):
                backlink.set("title", str(number))


class FootnoteAnchors(Treeprocessor):
    """Numbers the anchors, whatever their labels were; `render` then makes them unique."""

    def run(self, root: Element) -> None:
        anchors = {}
        for number, element in enumerate(root.iterfind(".//*[@id]")):
            anchors[f"#{element.get('id')}"] = f"#fn-{number}"
            element.set("id", f"fn-{number}")
        for link in root.iter("a") if anchors else ():
            if address := anchors.get(link.get("href", "")):
                link.set("href", address)
