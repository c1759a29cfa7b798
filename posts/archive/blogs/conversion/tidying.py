"""Reduces a blog's HTML to a few plain tags, around text that is already escaped for Markdown."""

import re
from collections.abc import Iterator
from html import escape, unescape

import nh3

from readinggroup.markup.formulas import find_formulas

from . import formulas
from .tags import escape_stray_brackets

BLOCKS = {
    *("address", "article", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "ol", "p", "pre"),
    *("section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
}
MEDIA = {"audio", "embed", "iframe", "source", "video"}
SYNONYMS = {
    "strong": "b",
    "em": "i",
    "cite": "i",
    "var": "i",
    "del": "s",
    "strike": "s",
    "tt": "code",
    "kbd": "code",
    "samp": "code",
}
INLINE = {"a", "b", "br", "code", "i", "img", "q", "s", "span", "sub", "sup", *SYNONYMS, *MEDIA}

_cleaner = nh3.Cleaner(
    tags=BLOCKS | INLINE,
    clean_content_tags={"annotation", "script", "select", "style", "svg", "title", "xml"},
    attributes={
        "*": set(),
        "a": {"href"},
        "img": {"alt", "class", "src"},
        "ol": {"start"},
        **{tag: {"src"} for tag in MEDIA},
        **{tag: {"class"} for tag in ("code", "pre")},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        **{tag: {"style"} for tag in ("b", "span")},
    },
    url_schemes={"ftp", "http", "https", "mailto"},
    link_rel=None,
)

# While the text is worked on, each tag is one of these characters, and each <br> a newline.
INLINE_MARK, BLOCK_MARK = "\x01", "\x02"

_CONTROL = re.compile(r"[\0-\b\v-\x1f]")
_GIST = re.compile(r"""<script src=["'](https://gist\.github\.com/[\w/-]++)\.js[^<>]*+></script>""")
_PIECE = re.compile(
    r"""<(?P<verbatim>pre|code|tt|kbd|samp)\b.*?</(?P=verbatim)>"""
    r"""|<(?P<closing>/?)(?P<name>\w+)(?:"[^"]*+"|[^">])*+>""",
    re.DOTALL,
)
_STYLES = {
    "b": re.compile(r"font-weight:\s*(?:bold|[6-9]00)"),
    "i": re.compile(r"font-style:\s*italic"),
    "s": re.compile(r"line-through"),
}
_NOT_BOLD = re.compile(r"font-weight:\s*(?:normal|400)")
_REOPENED = re.compile(r"</([bis])>( ?)<\1>")
_MARK = re.compile(r"[\x01\x02]")
_RULE_UNDER_TEXT = re.compile(r"\n(?=[-=]+(?:[\n\x02]|$))")
_PARAGRAPH_GAP = re.compile(r"\n\n+")
_MEANS_SOMETHING = re.compile(
    r"""(?=[:*\\`~\]_>\#]) (?:
      (?P<kept>://[^\s\x01\x02]+ | (?<![^\s\x02])\*(?=\s))
    | \\(?=[^\w\s]|_) | ` | ~(?=~) | \](?=\([^\s()]*[./\#])
    | \*(?:(?!\w)|(?<!\w\*)) | _(?:(?![^\W_])|(?<![^\W_]_))
    | >(?<![^\n\x02]>) | \#(?<![^\n\x02]\#)(?=\#*\s)
    )""",
    re.VERBOSE,
)
_ENTITY = re.compile(r"&(?=#?\w+;)")


def tidy(html: str) -> str:
    source = _GIST.sub(r"<p>\1</p>", _CONTROL.sub(" ", html))
    spelled_out = formulas.spell_out(source)
    html = escape_stray_brackets(spelled_out)
    html = _cleaner.clean(html if spelled_out == source else formulas.without_typeset_copies(html))
    text, tags = _set_tags_aside(_CONTROL.sub(" ", html))
    text = BLOCK_MARK.join(map(_trim, text.split(BLOCK_MARK)))
    text = escape("".join(_escape_all_but_formulas(text)), quote=False)
    text = _RULE_UNDER_TEXT.sub("\n\n", text)
    text = _PARAGRAPH_GAP.sub("<gap/>", text.strip()).replace("\n", "<br>")
    set_aside = iter(tags)
    return _REOPENED.sub(r"\2", _MARK.sub(lambda mark: next(set_aside), text))


def _set_tags_aside(html: str) -> tuple[str, list[str]]:
    """A formula may run across tags, so it can be found only in the text without them."""
    tags: list[str] = []
    open_styles: list[list[str]] = []

    def mark(piece: re.Match[str]) -> str:
        tag, name = piece[0], piece["name"] or piece["verbatim"]
        if name == "br":
            return "\v"
        if piece["verbatim"]:
            if name != "pre":
                code = tag.partition(">")[2].rpartition("<")[0]
                name = "pre" if re.search(r"\n|<br>", code.strip()) else "code"
                tag = f"<{name}>{code}</{name}>"
        elif name in {"span", "b", "i", "s", *SYNONYMS}:
            if piece["closing"]:
                styles = open_styles.pop() if open_styles else []
                tag = "".join(f"</{style}>" for style in reversed(styles))
            else:
                open_styles.append(_styles(SYNONYMS.get(name, name), tag))
                tag = "".join(f"<{style}>" for style in open_styles[-1])
            if not tag:
                return ""
        tags.append(tag)
        return BLOCK_MARK if name in BLOCKS or name in MEDIA else INLINE_MARK

    text = _PIECE.sub(mark, html).replace("\n", " ").replace("\v", "\n")
    return unescape(text), tags


def _trim(block: str) -> str:
    return "\n".join(" ".join(line.split()) for line in block.split("\n")).strip()


def _styles(name: str, tag: str) -> list[str]:
    if name == "span":
        return [style for style, pattern in _STYLES.items() if pattern.search(tag)]
    # Text pasted from Google Docs comes wrapped in a <b> that is not bold.
    return [] if _NOT_BOLD.search(tag) else [name]


def _escape_all_but_formulas(text: str) -> Iterator[str]:
    position = 0
    searched = text.replace(BLOCK_MARK, "\n").replace("`", "'")
    for start, formula in find_formulas(searched) if "$" in text or "\\" in text else ():
        end = start + len(formula.source)
        source = text[start:end]
        tex = " ".join(source.replace(INLINE_MARK, "").replace(BLOCK_MARK, " ").split())
        yield _escape(text[position:start]) + tex + "".join(_MARK.findall(source))
        position = end
    yield _escape(text[position:])


def _escape(prose: str) -> str:
    prose = _MEANS_SOMETHING.sub(lambda sign: sign["kept"] or f"\\{sign[0]}", prose)
    return _ENTITY.sub("&amp;", prose)
