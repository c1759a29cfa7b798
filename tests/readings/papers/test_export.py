import re

from hypothesis import given
from hypothesis import strategies as st

from readings.papers.citations import parse
from readings.papers.export import bibtex
from readings.papers.models import Paper


def test_an_entry_reads_back_as_the_paper():
    paper = Paper(
        title="BERT & Über_mud: 50% {off} #1",
        authors=["Pieter van der Berg", "José Núñez Jr.", "An Nguyễn", "Mud and Sand Group"],
        has_more_authors=True,
        venue="NAACL",
        year=2021,
        doi="10.5555/a_b",
        url="https://example.org/a%20b",
    )
    text = bibtex([paper])
    assert text.isascii()
    assert text.startswith("@inproceedings{vanderberg2021bert,")
    assert parse(text) == [paper.as_citation()]


def test_keys_are_unique():
    keys = re.findall(r"@misc\{(.*),", bibtex([Paper(title="深度学习"), Paper(title="机器学习")]))
    assert len(set(keys)) == 2


def test_only_plain_formulas_stay_formulas():
    text = bibtex([Paper(title=r"$k^2$-means for $\input{x}$ at $5")])
    assert "{$k^2$}-means" in text
    assert r"\input" not in text


@given(st.text('{}\\$%&#_^~" ,aAé@', min_size=1, max_size=20))
def test_no_text_can_unbalance_an_entry(text):
    entry = bibtex([Paper(title=text, authors=[text], venue=text, year=2020)])
    depth = 0
    for position, char in enumerate(entry):
        depth += {"{": 1, "}": -1}.get(char, 0)
        assert depth > 0 or position < entry.index("{") or position >= len(entry) - 2
    assert depth == 0
    assert not re.search(r"(?<!\\)[%&#]", entry)
