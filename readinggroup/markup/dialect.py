"""Markdown as academics type it: where it could swallow a character, it shows what was typed."""

from markdown import Markdown

from .blocks import Blocks
from .footnotes import Footnotes
from .links import Links
from .lists import Lists
from .maths import Maths, fenced_formula


def build_markdown() -> Markdown:
    markdown = Markdown(
        output_format="html",
        extensions=[
            "footnotes",
            "pymdownx.betterem",
            "pymdownx.highlight",
            "pymdownx.superfences",
            "pymdownx.tilde",
            Blocks(),
            Footnotes(),
            Links(),
            Lists(),
            Maths(),
        ],
        extension_configs={
            "footnotes": {"PLACE_MARKER": "\0"},
            "pymdownx.betterem": {"smart_enable": "all"},
            "pymdownx.superfences": {
                "custom_fences": [{"name": "math", "class": "math", "format": fenced_formula}],
                "preserve_tabs": True,
                "relaxed_headers": True,
            },
            "pymdownx.tilde": {"subscript": False},
        },
    )
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    # Indented code names no language, and may still hold lifted formulas.
    markdown.treeprocessors.deregister("indent-highlight")
    return markdown
