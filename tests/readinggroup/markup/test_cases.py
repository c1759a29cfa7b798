import tomllib
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from readinggroup.markup import plain_text, render

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
FORMATTED = {name: case for name, case in CASES.items() if "text" in case}
AS_TYPED = [text for case in CASES.values() for text in case.get("as_typed", [])]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def words(text):
    return " ".join(text.split())


def outline(page):
    for item in page.select("li"):
        own = "".join(text for text in item.strings if text.find_parent("li") is item)
        yield "> " * len(item.find_parents("li")) + words(own)


@pytest.mark.parametrize("case", FORMATTED.values(), ids=FORMATTED)
def test_text_is_formatted_as_meant(case):
    html = render(case["text"])
    page = parsed(html)
    assert [formula.text for formula in page.select(".math")] == case.get("maths", [])
    assert [link["href"] for link in page.select("a")] == case.get("links", [])
    assert list(outline(page)) == case.get("items", [])
    assert case.get("html", "") in html
    if "reads" in case:
        assert words(page.text) == case["reads"]


@pytest.mark.parametrize("text", AS_TYPED)
def test_text_is_shown_as_typed(text):
    page = parsed(render(text))
    assert words(page.text) == words(text)
    assert {tag.name for tag in page.find_all()} <= {"p", "br", "span"}


PROSE = [
    *["It costs $8 each.", "$3 or $8", "$5-$10", "about $1.5 million", "($20 a run)", "US$5"],
    *["$0.05 per call,", "A* search", "r_1 + r_2", "<unk>", "so we get", "x^2", "20$ in all"],
]
FORMULAS = ["x", r"\alpha_1", "2^n", "a<b", "2", "P(a|b)", r"3 \times 4", "-1", "(a+b)", "|V|"]
DRESSES = ["${}$", "(${}$)", "*${}$*", "${}$-fold", "$${}$$", "\n$$\n{}\n$$\n", r"\({}\)"]


@settings(max_examples=400)
@given(st.lists(st.tuples(*map(st.sampled_from, [PROSE, FORMULAS, DRESSES])), max_size=3))
def test_formulas_are_found_whatever_stands_beside_them(parts):
    text = " ".join(f"{prose} {dress.format(tex)}" for prose, tex, dress in parts)
    assert [formula.text for formula in parsed(render(text)).select(".math")] == [
        tex for _, tex, _ in parts
    ]


def footnote_ids(text, **options):
    page = parsed(render(text, **options))
    ids = {tag["id"] for tag in page.select("[id]")}
    assert {link["href"] for link in page.select("a")} == {f"#{each}" for each in ids}
    return ids


def test_footnotes_of_different_posts_share_no_id():
    text = 'One[^a "b] and again[^a "b].\n\n[^a "b]: Note.'
    ids = [footnote_ids(text), footnote_ids(f"{text} More."), footnote_ids(text, salt="2")]
    assert len(set().union(*ids)) == 9


def test_plain_text_gives_each_formula_once_as_source():
    html = render("It takes $k^3$ & *more*[^1]:\n- $$a<b$$\n- c\n\n[^1]: Or less.")
    assert plain_text(html) == "It takes $k^3$ & more[1]:\n\n• $$a<b$$\n• c\n\n• Or less."


def test_footnotes_are_numbered_as_they_are_met():
    text = "- Listed[^c]\n\nPlain[^b], again[^c]\n\n> Quoted[^a]\n\n"
    page = parsed(render(text + "[^u]: Unused\n[^a]: A\n[^b]: B\n[^c]: C"))
    marks = page.select(".footnote-ref")
    assert [(mark.text, page.select_one(mark["href"]).text.split()[0]) for mark in marks] == [
        ("1", "C"),
        ("2", "B"),
        ("1", "C"),
        ("3", "A"),
    ]
    assert [note.text.split()[0] for note in page.select(".footnote li")] == [*"CBA", "Unused"]
