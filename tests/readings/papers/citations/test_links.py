import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readings.papers.citations import parse

DRESSES = ["{}", " {}. ", "({}).", "<{}>", "I'll read {}, thanks!", "“{}”", "[{}]"]
TALK = ["I think {} is relevant to us.", "Has anyone seen {}?", "See {} for details."]

NAMED = {
    ("arxiv_id", "1706.03762"): [
        "1706.03762", "1706.03762v5", "arXiv:1706.03762v2 [cs.CL]", "arxiv 1706.03762",
        "https://arxiv.org/abs/1706.03762v7?utm_source=x#top", "arxiv.org/pdf/1706.03762v1.pdf",
        "https://arxiv.org/html/1706.03762v7/", "http://export.arxiv.org/abs/1706.03762",
        "https://ar5iv.labs.arxiv.org/html/1706.03762", "https://huggingface.co/papers/1706.03762",
        "10.48550/arXiv.1706.03762", "https://doi.org/10.48550/ARXIV.1706.03762",
        "https://arxiv.org/ftp/arxiv/papers/1706/1706.03762.pdf", "1706.03762v3.pdf",
        "https://arxiv-org.proxy.example.edu/abs/1706.03762",
        "https://www.google.com/url?sa=t&url=https%3A%2F%2Farxiv.org%2Fabs%2F1706.03762&usg=x",
    ],
    ("arxiv_id", "math/0305012"): [
        "math/0305012v2", "arXiv:math.GT/0305012", "https://arxiv.org/pdf/math/0305012v1.pdf",
        "https://arxiv.org/abs/math.GT/0305012", "10.48550/arXiv.math/0305012",
    ],
    ("doi", "10.5555/club.a7"): [
        "10.5555/Club.A7", "doi:10.5555/club.a7", "DOI 10.5555/CLUB.A7", "doi.org/10.5555/club.a7",
        "http://dx.doi.org/10.5555%2Fclub.a7", "doi: https://doi.org/10.5555/club.a7",
        "info:doi/10.5555/club.a7", "urn:doi:10.5555/club.a7", "10.5555/club.a7#sec1",
        "https://direct.mit.edu/tacl/article/doi/10.5555/club.a7/96482/Mud-Moves",
        "https://dl.acm.org/doi/pdf/10.5555/club.a7?casa_token=x",
        "https://onlinelibrary.wiley.com/doi/10.5555/club.a7/full",
        "https://link.springer.com/content/pdf/10.5555/club.a7.pdf",
        "https://journals.plos.org/plosone/article/file?id=10.5555/club.a7&type=printable",
        "https://www.pnas.org/doi/suppl/10.5555/club.a7/suppl_file/club.sapp.pdf",
        "https://www.taylorfrancis.com/books/mono/10.5555/club.a7/mud-amara-okafor",
        "https://doi-org.ezproxy.example.edu/10.5555/club.a7",
        "https://login.proxy.example.edu/login?url=https://doi.org/10.5555/club.a7",
        "https://go.openathens.net/redirector/example.edu?url=https%3A%2F%2Fdoi.org%2F10.5555%2Fclub.a7",
    ],
    ("doi", "10.1016/0005-2795(76)90109-4"): [
        "10.1016/0005-2795(76)90109-4", "https://doi.org/10.1016/0005-2795%2876%2990109-4",
    ],
    ("doi", "10.1002/(sici)1097-4571(199009)41:6<391::aid-asi1>3.0.co;2-9"): [
        "10.1002/(SICI)1097-4571(199009)41:6<391::AID-ASI1>3.0.CO;2-9",
    ],
    ("doi", "10.1101/2020.12.01.406702"): [
        "https://www.biorxiv.org/content/10.1101/2020.12.01.406702v2.full.pdf+html",
        "https://www.biorxiv.org/content/biorxiv/early/2020/12/02/2020.12.01.406702.full.pdf",
    ],
    ("doi", "10.64898/2026.01.05.26343210"): [
        "https://www.medrxiv.org/content/10.64898/2026.01.05.26343210v1.full-text",
    ],
    ("doi", "10.1038/s41586-021-03819-2"): [
        "https://www.nature.com/articles/s41586-021-03819-2.pdf",
        "https://www-nature-com.example.idm.oclc.org/articles/s41586-021-03819-2",
        "http://www.nature.com.libproxy.example.edu/articles/s41586-021-03819-2#Sec2",
    ],
    ("doi", "10.1093/nar/gkab123"): [
        "https://academic.oup.com/nar/advance-article/doi/10.1093/nar/gkab123/6134567",
    ],
    ("acl_id", "P18-1023"): [
        "https://aclanthology.org/P18-1023.pdf", "http://www.aclweb.org/anthology/P/P18/P18-1023.pdf",
        "10.18653/v1/P18-1023", "P18-1023",
    ],
    ("acl_id", "2020.acl-main.12"): ["https://aclanthology.org/2020.acl-main.12v2.pdf"],
    ("openreview_id", "rJ4km2R5t7"): [
        "https://openreview.net/forum?id=rJ4km2R5t7&noteId=x", "openreview.net/pdf?id=rJ4km2R5t7",
    ],
    ("pmid", "29963580"): [
        "PMID: 29963580", "https://pubmed.ncbi.nlm.nih.gov/29963580/?from=x",
        "https://www.ncbi.nlm.nih.gov/pubmed/29963580",
    ],
    ("pmcid", "PMC6022861"): [
        "PMC6022861", "https://pmc.ncbi.nlm.nih.gov/articles/PMC6022861/pdf/main.pdf",
        "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC6022861/",
    ],
    ("url", "https://example.org/~kim/Mud_(tidal)?id=3"): [
        "https://Example.org/~kim/Mud_(tidal)?utm_medium=a&id=3&fbclid=b",
        "example.org/~kim/Mud_(tidal)?id=3",
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "field", "value"), [(text, *named) for named, texts in NAMED.items() for text in texts]
)
def test_the_identifier_is_found_in_any_dress(text, field, value):
    for dress in DRESSES:
        [citation] = parse(dress.format(text))
        assert (getattr(citation, field), citation.title) == (value, ""), dress


def test_old_ids_of_two_archives_are_two_papers():
    ids = [citation.arxiv_id for citation in parse("math/0305012v2 and cs/0305012")]
    assert ids == ["math/0305012", "cs/0305012"]


def test_one_paper_linked_twice_is_one():
    assert len(parse("arxiv.org/abs/1706.03762\narxiv.org/pdf/1706.03762v2")) == 1


@pytest.mark.parametrize(
    "text",
    ["Mud moves {}", "Mud moves - {}", "Mud moves ({})", "Mud moves\n{}", "[Mud moves]({})",
     "{} Mud moves", "Mud moves, available at {}."],
)  # fmt: skip
def test_a_title_beside_a_link_is_kept(text):
    [citation] = parse(text.format("https://example.org/mud.pdf"))
    assert (citation.title, citation.pdf_url) == ("Mud moves", "https://example.org/mud.pdf")


def test_titles_with_their_links_stay_in_pairs():
    found = parse("Mud moves\nhttps://example.org/1\nSand stays\nhttps://example.org/2")
    assert [(c.title, c.url[-1]) for c in found] == [("Mud moves", "1"), ("Sand stays", "2")]


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_nothing_gives_nothing(text):
    assert parse(text) == []


PIECES = [
    *"{}()[]\"'.,;:#%$\\\n <>@?", "@article{", "title=", "author={", "url={", "TY  - JOUR\n",
    "ER  -\n", "UR  - ", "http://", "javascript:", "10.5555/", "arXiv:", "Okafor, A.", " et al.",
    " 2017", "\\frac", "\\href", " and ",
]  # fmt: skip


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_is_read_and_gives_only_web_links(text):
    for citation in parse(text):
        assert citation.title or citation.url
        assert citation.doi == citation.doi.lower()
        for link in filter(None, [citation.url, citation.pdf_url]):
            assert link.startswith(("http://", "https://"))


@pytest.mark.parametrize("talk", TALK)
def test_talk_around_a_link_is_no_title(talk):
    [citation] = parse(talk.format("doi:10.5555/mud"))
    assert (citation.title, citation.doi) == ("", "10.5555/mud")
