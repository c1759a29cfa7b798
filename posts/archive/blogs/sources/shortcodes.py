"""Turns WordPress's stored text into the HTML that it would have shown."""

import re
from html import escape, unescape

from ..conversion.tags import TAG, escape_stray_brackets

_CODE_NAMES = "sourcecode|code|python|java|cpp|bash|sql"
_MATHS_NAMES = "latex|katex|math|tex"

# Each body stops at the next opener, so unclosed shortcodes cost no more than one pass.
_VERBATIM = re.compile(
    rf"""
      \[(?P<code>{_CODE_NAMES})(?P<options>\s[^][]*+)?\](?P<lines>(?:(?!\[(?P=code)[]\s]).)*?)
        \[/(?P=code)\]
    | (?P<element><(?P<name>pre|code|script|style)\b(?:(?!<(?P=name)\b).)*?</(?P=name)>)
    | \[(?P<maths>{_MATHS_NAMES})(?P<mode>\s[^][]*+)?\](?P<tex>(?:(?!\[(?P=maths)[]\s]).)*?)
        \[/(?P=maths)\]
    | \$latex[=\s](?P<inline>(?:\\.|[^$\\])*+)\$
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_LANGUAGE = re.compile(r"""lang(?:uage)?=["']?([\w+#-]+)""")
_LATEX_OPTIONS = re.compile(r"(?:&(?:s|bg|fg)=[-\w]+)+\s*$")
_MEDIA = re.compile(
    r"\[(?:youtube|vimeo|googlevideo|audio|video|slideshare|gist|tweet)[\s=][^][]*+\]"
)
_ADDRESS = re.compile(r"""https?://[^\s"'\]]+""")
_CAPTION = re.compile(
    r"\[(?:wp_)?caption\b([^][]*+)\]((?:(?!\[(?:wp_)?caption).)*?)\[/(?:wp_)?caption\]", re.DOTALL
)
_OLD_CAPTION = re.compile(r'\bcaption="([^"]*)"')
_WRAPPER = re.compile(r"\[/?(?:embed|gallery|latexpage|mathjax|audio|video)(?:\s[^][]*+)?\]")
# The frames of page builders, and the marks that cut a post in two.
_DIVIDER = re.compile(r"\[/?(?:et_pb|vc|fusion)_\w++(?:\s[^][]*+)?\]|<!--(?:more|nextpage)-->")
_KATEX_BLOCK = re.compile(r'(<div class="wp-block-katex[^<>]*+>)\s*+<pre>([^<]*+)</pre>')
# A newline inside a tag, or after a <br>, is no new line.
_NEWLINES = re.compile(rf"<br ?/?>[ \t]*+\n|{TAG.pattern}|\n", re.IGNORECASE)


def expand(stored: str) -> str:
    # The block editor writes every paragraph and line break as a tag; the classic one does not.
    classic = "<!-- wp:" not in stored
    stored = _KATEX_BLOCK.sub(r"\1[latex display]\2[/latex]", stored)
    html, position = [], 0
    for match in _VERBATIM.finditer(stored):
        html += [_prose(stored[position : match.start()], classic), _verbatim(match)]
        position = match.end()
    return "".join([*html, _prose(stored[position:], classic)])


def plain_title(stored: str) -> str:
    return unescape(TAG.sub("", escape_stray_brackets(stored))).replace("$latex ", "$")


def _verbatim(match: re.Match[str]) -> str:
    if match["element"]:
        return match["element"]
    if match["code"]:
        named = _LANGUAGE.search(match["options"] or "")
        language = named[1] if named else "" if "code" in match["code"] else match["code"]
        return f'<pre class="language-{language}">{escape(unescape(match["lines"]))}</pre>'
    tex = match["tex"] if match["maths"] else match["inline"]
    tex = _LATEX_OPTIONS.sub("", unescape(re.sub(r"<br ?/?>", " ", tex)))
    mode = "; mode=display" if "display" in (match["mode"] or "") else ""
    return f'<script type="math/tex{mode}">{tex}</script>'


def _prose(text: str, classic: bool) -> str:
    text = _MEDIA.sub(lambda shortcode: " ".join(_ADDRESS.findall(shortcode[0])[:1]), text)
    text = _WRAPPER.sub("", _CAPTION.sub(_caption, _DIVIDER.sub("\n", text)))
    return _NEWLINES.sub(_line_break, text) if classic else text


def _caption(match: re.Match[str]) -> str:
    return f"<p>{match[2]} {''.join(_OLD_CAPTION.findall(match[1]))}</p>"


def _line_break(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith("<") else "<br>"
