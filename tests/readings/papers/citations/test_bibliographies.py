import pytest

from readings.papers.citations import count_entries, parse, read_bibliography

BIBTEX = r"""Exported by a tool. Write to kim@example.org.
@String{okafor = "Okafor, Amara"}
@preamble{ "\relax" }
% @article{old, title = {Commented out}}
  @InProceedings{mud:2017,
  Author = okafor # { and } # "N{\'u}{\~n}ez, Jos\'{e} AND van der Berg, Jr., Pieter"
    # { and {Mud and Sand Group} and others},
  % title = {An older title},
  title = {{Mud} \& \textit{Sand}: 50% of $k$-means~runs --- {\"U}ber},
  crossref = {coasts},
  month = may # " 2",
  doi = {10.5555/Mud\_7},
  url = {https://example.org/~kim/a%20b\_c},
}
@proceedings{coasts, title = {Proceedings of Coasts}, year = 2017}
@article{
  title = {No key}, journal = {arXiv preprint arXiv:2101.00001}}
@online{twice, title = {Main}, subtitle = {Sub}, date = {2019-06-04}, eprint = {2101.00002v2},
  eprinttype = {arxiv}, author = {family=Berg, given=Pieter, prefix=van der}}
@misc(twice, title = "Round", note = {a}, note = {b}, eprint = {123}, eprinttype = {jstor})
@comment{jabref-meta: groups;}
"""

RIS = """Provider: A publisher

TY  - JOUR
T1  - Mud and <i>sand</i>
  in motion
T2  -\x20
JO  - Coasts
AU  - Okafor, Amara
AU  - Chen, M.
PY  - 2016/12//
Y2  - 2024/01/01
DO  - http://dx.doi.org/10.5555/Mud.7
UR  - //example.org/mud
ER  -

TY  - CONF
TI  - No end tag
A1  - Berg, Pieter
DA  - 2019/10//undefined"""

ENDNOTE = """%0 Conference Proceedings
%T Mud in
motion
%A Okafor, Amara
%A Chen, Mei
%Y Berg, Pieter
%S Coasts
%D 2017
%R 10.5555/Mud.7

%0 Journal Article
%T Sand
%J arXiv preprint arXiv:2101.00001
"""

NBIB = """PMID- 77
OWN - NLM
DP  - 2018 Apr
TI  - Mud
FAU - Chen, Mei
CN  - Mud Study Group

PMID- 78
OWN - NLM
TI  - Sand
"""


def test_endnotes_tagged_format():
    mud, sand = parse(ENDNOTE)
    assert (mud.title, mud.byline) == ("Mud in motion", "Amara Okafor, Mei Chen")
    assert (mud.venue, mud.year, mud.doi) == ("Coasts", 2017, "10.5555/mud.7")
    assert (sand.title, sand.arxiv_id, count_entries(ENDNOTE)) == ("Sand", "2101.00001", 2)


def test_an_nbib_file_keeps_a_team_among_its_authors():
    assert [c.authors for c in parse(NBIB)] == [["Mei Chen", "Mud Study Group"], []]


@pytest.mark.parametrize(
    "byline",
    [
        "Amara Okafor, Mei Chen, Pieter Berg",
        "Amara M. Okafor, Mei Chen and Pieter Berg",
        "Okafor, Amara; Chen, Mei; Berg, Pieter",
        "Okafor, A., Chen, M., Berg, P.",
        "Okafor, Amara, and Chen, Mei, and Berg, Pieter",
    ],
)
def test_bibtex_authors_parted_by_other_than_and(byline):
    [citation] = parse(f"@article{{a, author={{{byline}}}, title={{Mud}}}}")
    assert [name.split()[-1] for name in citation.authors] == ["Okafor", "Chen", "Berg"]


def test_a_comma_left_out_between_fields():
    [citation] = parse("@article{a,\n title = {Mud}\n year = 2019\n author = {Chen, Mei}\n}")
    assert (citation.title, citation.year, citation.authors) == ("Mud", 2019, ["Mei Chen"])


def test_bibtex_as_tools_write_it():
    mud, keyless, online, rounded = parse(BIBTEX)
    assert mud.title == "Mud & Sand: 50% of k-means runs — Über"
    assert mud.byline == (
        "Amara Okafor, José Núñez, Pieter van der Berg Jr., Mud and Sand Group et al."
    )
    assert (mud.venue, mud.year, mud.doi) == ("Proceedings of Coasts", 2017, "10.5555/mud_7")
    assert mud.url == "https://example.org/~kim/a%20b_c"
    assert (keyless.title, keyless.arxiv_id) == ("No key", "2101.00001")
    assert (online.title, online.year, online.arxiv_id) == ("Main: Sub", 2019, "2101.00002")
    assert online.authors == ["Pieter van der Berg"]
    assert (rounded.title, rounded.identifiers) == ("Round", {})


def test_a_broken_entry_spoils_no_other():
    text = "@article{a, title={One}}\n\n@article{b, title={Two,\n year=1}\n@article{c, title={Six}}"
    assert [citation.title for citation in parse(text)] == ["One", "Six"]
    assert [(e.line, e.label) for e in read_bibliography(text) if e.problem] == [(3, "b")]


def test_abbreviations_cannot_grow_without_end():
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    [citation] = parse(f"@string{{s0 = {{ab}}}}\n{doubling}@misc{{a, title={{T}}, note=s60}}")
    assert citation.title == "T"


def test_ris_as_tools_write_it():
    mud, unended = parse(RIS)
    assert (mud.title, mud.venue, mud.year) == ("Mud and sand in motion", "Coasts", 2016)
    assert (mud.doi, mud.url) == ("10.5555/mud.7", "https://example.org/mud")
    assert mud.authors == ["Amara Okafor", "M. Chen"]
    assert (unended.title, unended.year, unended.authors) == ("No end tag", 2019, ["Pieter Berg"])


def test_pubmeds_own_export():
    text = "PMID- 77\nDP  - 2018 Apr\nTI  - Mud in\n      motion\nFAU - Chen, Mei\nAU  - Chen M\n"
    first, _ = parse(f"{text}LID - 10.5555/mud [doi]\n\n{text}")
    assert (first.title, first.authors, first.year) == ("Mud in motion", ["Mei Chen"], 2018)
    assert first.identifiers == {"doi": "10.5555/mud", "pmid": "77"}


@pytest.mark.parametrize(
    "text", [BIBTEX, RIS, ENDNOTE, NBIB], ids=["bibtex", "ris", "endnote", "nbib"]
)
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n", "  \n", "\n\t"])
def test_line_ends_and_a_byte_order_mark_change_nothing(text, newline):
    assert parse("\ufeff" + text.replace("\n", newline)) == parse(text)
