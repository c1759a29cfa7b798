import pytest
from django.core.exceptions import ValidationError
from django.http import Http404

from readings.papers.actions import add_paper
from readings.papers.api import PaperParts, as_citation
from readings.papers.matching import near_pairs
from tests import cast


def entry(title, **fields):
    return f"@misc{{a, title={{{title}}}, {', '.join(f'{k}={{{v}}}' for k, v in fields.items())}}}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("10.5555/Club.A7", "https://doi.org/10.5555/club.a7"),
        ("arxiv.org/pdf/2101.00001v3.pdf", "10.48550/arXiv.2101.00001"),
        ("aclanthology.org/P18-1023.pdf", "10.18653/v1/P18-1023"),
        ("Don't Stir the Mud: A Multi-label Study", "“don’t stir the mud - a multilabel study.”"),
        ("Öztürk’s Paradox", "Ozturk's paradox"),
        ("Mud moves http://www.example.org/mud/", "https://example.org/mud?utm_source=chat"),
        (entry("Mud moves", eprint="2101.00001"), entry("Mud Moves", doi="10.5555/mud")),
    ],
)
def test_one_paper(member, peer, first, second):
    assert add_paper(actor=member, paper=first) == add_paper(actor=peer, paper=second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("math/0305012v2", "cs/0305012"),
        ("Mud in multi-label corpora", "Mud in multi-labeled corpora"),
        ("Generics in C++", "Generics in C#"),
        ("深度学习", "机器学习"),
        (entry("Introduction", doi="10.5555/a"), entry("Introduction", doi="10.5555/b")),
        ("Mud moves https://example.org/all", "Sand stays https://example.org/all"),
        (
            entry("Mud", doi="10.5555/a", eprint="2101.00001"),
            entry("Sand", doi="10.5555/b", eprint="2101.00001"),
        ),
    ],
)
def test_two_papers(member, first, second):
    assert add_paper(actor=member, paper=first) != add_paper(actor=member, paper=second)


def test_groups_share_no_paper(member, outsider):
    paper = add_paper(actor=member, paper="10.5555/mud")
    assert add_paper(actor=outsider, paper="10.5555/mud") != paper
    with pytest.raises(Http404):
        add_paper(actor=outsider, paper=paper)


def test_a_second_mention_fills_gaps_and_changes_nothing_else(member):
    add_paper(actor=member, paper="Mud moves")
    paper = add_paper(actor=member, paper="Okafor et al. (2017). MUD MOVES. Coasts.")
    assert (paper.title, paper.byline) == ("Mud moves", "Okafor et al. · Coasts 2017")


def test_near_titles_are_offered_and_others_are_not(group):
    titles = [
        "Tagged MUD: A supervised model for silt attribution in multi-label corpora",
        "Tagged MUD: A supervised model for silt attribution in multi-labeled corpora",
        "Reading mud cracks: How humans interpret flats",
        "Reading Mud Cracks",
        "Evaluation Methods for Topic Models",
        "Polylingual Topic Models",
        "",
        "",
    ]
    papers = [cast.make_paper(group, title) for title in titles]
    assert near_pairs(papers) == [tuple(papers[:2]), tuple(papers[2:4])]


@pytest.mark.parametrize(
    "text",
    ["", "\0", "x" * 501, "x " * 60_000, "2101.00001 2101.00002", "@article{a, title={Mud"],
    ids=range(6),
)
def test_what_names_no_single_paper_is_refused(member, text):
    with pytest.raises(ValidationError) as refusal:
        add_paper(actor=member, paper=text)
    assert "paper" in refusal.value.message_dict


@pytest.mark.parametrize(
    ("authors", "byline"),
    [
        ("Amara Okafor, Mei Chen, and Pieter van der Berg", "Okafor, Chen and van der Berg"),
        ("Okafor, A. and Chen, M.", "Okafor and Chen"),
        ("Okafor, Chen, and Núñez", "Okafor, Chen and Núñez"),
        ("Okafor, A.", "Okafor"),
        ("Amara Okafor et al.", "Okafor et al."),
        ("amara okafor & mei chen", "okafor and chen"),
        (["Okafor, Amara", "MUD Collaboration"], "Okafor and MUD Collaboration"),
    ],
)
def test_authors_as_typed(member, authors, byline):
    parts = PaperParts(title="Mud", authors=authors, url="www.example.org/mud.ps")
    paper = add_paper(actor=member, paper=as_citation(parts))
    assert (paper.byline, paper.url) == (byline, "https://www.example.org/mud.ps")


def test_a_link_that_runs_a_script_is_refused():
    with pytest.raises(ValidationError):
        as_citation(PaperParts(title="Mud", url="javascript:alert(1)"))


@pytest.mark.parametrize(
    "text",
    ["https://doi.org/10.5555/a%00b", "10.5555/" + "a" * 900, "openreview.net/pdf?id=" + "a" * 900],
    ids=range(3),
)
def test_an_odd_identifier_gives_only_what_postgresql_can_store(member, text):
    paper = add_paper(actor=member, paper=text)
    assert add_paper(actor=member, paper=text) == paper
    for alias in paper.aliases.all():
        alias.clean_fields()
        assert "\0" not in alias.key + paper.doi
