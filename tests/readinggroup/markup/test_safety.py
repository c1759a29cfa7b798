import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from readinggroup.markup import is_plain, render
from readinggroup.markup.bounded import convert_in_child
from readinggroup.markup.sanitiser import sanitise

PIECES = [
    *"<>\"'`$*_[]()\\|&#!{}:=-@ \t\n\0\2\3",
    *["\n\n", "$$", "```", "\n- ", "\n1. ", "\n> ", "\n    ", "\n|-|-|\n", "[^1]", "\n[^1]: "],
    *["<script>", "</script>", "<img src=x onerror=alert(1)>", "<svg/onload=a>", " onclick=a "],
    *["javascript:alert(1)", "JaVa\tScript:a", "&#106;avascript:a", "data:text/html,a"],
    *["[a](", "![a](", "\n[a]: ", "[a][a]", "![a][a]", "https://example.org/", "//example.org"],
    *["/\\example.org", "\\begin{align}", "\\end{align}", "math0", '$"$', "\n```{.a #b}\n", "a"],
]
HARMLESS_TAGS = re.compile(
    r"a|p|br|hr|em|strong|del|code|pre|span|div|sup|img|[uo]l|li|h\d|blockquote|t\w+"
)


def assert_harmless(html):
    for tag in BeautifulSoup(html, "html.parser").find_all():
        assert HARMLESS_TAGS.fullmatch(tag.name)
        assert not [name for name in tag.attrs if name.startswith("on") or name == "style"]
        address = re.sub(r"[\0- ]", "", tag.get("href", "")).lower()
        assert not address.startswith(("javascript:", "data:", "vbscript:"))
        assert re.match(r"/\w", tag.get("src", "/here"))
        assert tag.get("id", "fn-").startswith("fn-")


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_no_text_yields_a_script_a_handler_or_a_script_link(text):
    html = render(text)
    assert not is_plain(html)
    assert_harmless(html)
    assert "\2" not in html
    assert "wzxhzdk" not in html


@pytest.mark.parametrize(
    "html",
    [
        "<script>a</script>",
        '<p onclick="a" style="b">',
        '<a href="javascript:a">a</a>',
        '<img src="https://example.org/a.png">',
        '<img src="/\\example.org/a.png">',
    ],
)
def test_the_sanitiser_stands_on_its_own(html):
    assert_harmless(sanitise(html))


@settings(max_examples=200)
@given(
    st.from_regex(
        r"[a-zé中][a-z0-9 .,;:!?'\"()&#|=+{}\]^%/-]{0,30}(\n\n[a-z][a-z .]{0,9})?", fullmatch=True
    )
)
def test_the_short_cut_for_bare_prose_gives_what_markdown_would(text):
    assert render(text) == convert_in_child(text)
