import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from posts.pages.papers import views
from posts.pages.papers.terms import top_terms
from readings.papers.citations import parse
from tests import cast

LONG = "Tagged MUD: A supervised model for silt attribution in multi-labeled corpora"


def url(name, *args):
    return reverse(f"library:{name}", args=["lab", *args])


@pytest.fixture
def library(group, member, peer, reading):
    past = cast.make_reading(group, "Ancient Mud", days=-30)
    sand = cast.make_paper(group, "Sand stays", authors=["José Núñez"], year=2019, venue="ICML")
    cast.make_claim(past, member, sand)
    cast.make_post(member, "It really stays.", reading=past, paper=sand)
    cast.make_claim(reading, member, LONG)
    cast.make_claim(reading, peer, LONG)
    cast.make_paper(group, "Only in a draft")
    return sand


@pytest.mark.parametrize(
    ("query", "starts"),
    [
        ({}, "Tag San Anc Cou"),
        ({"sort": "title"}, "Anc Cou San Tag"),
        ({"sort": "year"}, "San Tag Anc Cou"),
        ({"sort": "read"}, "Tag Cou San Anc"),
        ({"sort": "readers", "show": "related"}, "Tag San"),
        ({"show": "focus"}, "Anc Cou"),
        ({"show": "mine"}, "Tag San"),
        ({"q": "MUD"}, "Tag Anc"),
        ({"q": "Núñez icml 2019"}, "San"),
        ({"q": "\0", "sort": "nonsense"}, "Tag San Anc Cou"),
    ],
)
def test_filters_and_sorting(library, member, signed_in, query, starts):
    page = signed_in(member).get(url("index"), query).context["page"]
    assert [paper.title[:3] for paper in page] == starts.split()


def test_a_papers_page_has_its_readers_their_words_and_zoteros_tags(library, peer, signed_in):
    page = signed_in(peer).get(library.get_absolute_url()).text
    assert "Mia Member" in page
    assert "It really stays." in page
    assert '<meta name="citation_author" content="José Núñez">' in page
    assert '<meta name="citation_conference_title" content="ICML">' in page


def test_held_back_commentaries_stay_hidden(group, reading, member, peer, signed_in):
    group.post_first = True
    group.save()
    post = cast.make_post(peer, "Spoiler.", reading=reading, paper="Secret choice")
    client = signed_in(member)
    assert "Spoiler" not in client.get(post.paper.get_absolute_url()).text
    for path in [url("index"), url("bibtex"), url("reading_bibtex", reading.pk)]:
        assert "Secret" not in client.get(path).text
    assert "Secret" not in client.post(url("hints"), {"paper": "Secret choice"}).text


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        (LONG.replace("labeled", "label"), "Did you mean"),
        (LONG[:25], "2 people are reading this"),
        ("sand stays", "The group read this"),
    ],
)
def test_hints_while_typing(library, leader, signed_in, typed, hint):
    assert hint in signed_in(leader).post(url("hints"), {"paper": typed}).text


@pytest.mark.parametrize("typed", ["", "Something else entirely", "Only in a draft"])
def test_no_hint(library, leader, signed_in, typed):
    assert not signed_in(leader).post(url("hints"), {"paper": typed}).text.strip()


def test_export_of_one_paper_a_reading_and_all(library, reading, member, signed_in):
    def titles(path):
        return [citation.title for citation in parse(signed_in(member).get(path).text)]

    assert titles(url("paper_bibtex", library.pk)) == ["Sand stays"]
    assert titles(url("reading_bibtex", reading.pk)) == [str(reading), LONG]
    assert len(titles(url("bibtex"))) == 4


def test_top_terms_are_stemmed_and_counted_once_a_title():
    titles = ["Models of the model", "Modeling the tides", "A tide for models", "The end"]
    assert [(term.word, term.titles) for term in top_terms(titles)] == [("model", 3), ("tides", 2)]


def test_queries_do_not_grow_with_the_library(library, group, member, signed_in):
    def count():
        with CaptureQueriesContext(connection) as queries:
            client.get(url("index"))
            client.get(url("bibtex"))
        return len(queries)

    client = signed_in(member)
    count()
    before = count()
    for number in range(5):
        cast.make_claim(cast.make_reading(group, f"Focus {number}"), member, f"Related {number}")
    assert count() == before


def test_pages_by_last_read_hold_every_paper_once_and_in_order(
    group, member, peer, signed_in, monkeypatch
):
    monkeypatch.setattr(views, "PAPERS_PER_PAGE", 2)
    weeks = {days: cast.make_reading(group, f"Focus {days}", days=-days) for days in (21, 7, 14)}
    for title, days in [("Again", 21), ("Old", 21), ("New", 7), ("Middle", 14), ("Also", 14)]:
        paper = cast.make_paper(group, title)
        for reader in member, peer:
            cast.make_claim(weeks[days], reader, paper)
    cast.make_claim(weeks[7], member, group.papers.get(title="Again"))
    cast.make_reading(group, group.papers.get(title="Old"), days=-1, status="cancelled")
    client = signed_in(member)

    def titles(**query):
        asked = ({"sort": "read", "page": number, **query} for number in range(1, 6))
        return [
            str(paper) for each in asked for paper in client.get(url("index"), each).context["page"]
        ]

    assert titles() == ["New", "Again", "Focus 7", "Also", "Middle", "Focus 14", "Old", "Focus 21"]
    assert titles(q="l") == ["Also", "Middle", "Old"]
