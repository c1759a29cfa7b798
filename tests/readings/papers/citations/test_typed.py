import pytest

from readings.papers.citations import parse

TITLE = "Sparse maps of tidal flats"

STYLES = [
    "Okafor, A., & van der Berg, P. (2017). {}. Journal of Coasts, 30(2), 1998-2010.",
    "Okafor, A., van der Berg, P. and Núñez, J.-M., 2017. {}. Journal of Coasts, 30.",
    "Okafor, A. (2017) '{}', Journal of Coasts, 30(2), pp. 1-9.",
    "Okafor, A., Chen, M., ... & Berg, P. (2017, June). {}. In Proc. of Coasts (pp. 1-9).",
    "Amara Okafor and Pieter van der Berg. 2017. {}. In Proceedings of ACL-2017, Uppsala. [PDF]",
    "Amara Okafor, Mei J. Chen, and José Núñez. {}. In ICML, pages 1998–2010, 2017.",
    "Amara Okafor. {}. Machine Learning, 45(1):5–32, 2017.",
    'Okafor, Amara, et al. "{}." Journal of Coasts 30 (2017).',
    "Okafor, Amara, and Mei Chen. 2017. “{}.” Journal of Coasts 30 (2): 1–9.",
    "Okafor, Amara. {}. Harbour Press, 2017.",
    "[12] A. Okafor, M.-L. Chen, and S. O'Brien, “{},” in Proc. Coasts, 2017, pp. 1–9.",
    "A. Okafor, M. Chen, {}, in: Proceedings of Coasts, 2017.",
    "A. Okafor and M. Chen, {}, Phys. Rev. Lett. 116, 061102 (2017).",
    "3. Okafor A, Chen ML, O'Brien S, et al. {}. J Coast Res. 2017;30(2):1998-2010.",
    "Okafor A, Chen ML (2017) {}. PLoS ONE 7(3): e33693.",
    "Okafor, A. et al. {}. Nature 596, 583–589 (2017).",
    "Okafor, A., Chen, M.: {}. In: Coasts, pp. 1–9. Springer (2017)",
    "Okafor, A.; Chen, M. L.; Berg, P. {}. J. Coast. Res. 2017, 30, 1–9.",
    "Okafor et al. (2017) {}",
    "Okafor et al. 2017, {}",
    "Okafor et al., 2017 - {}",
    "Okafor & Chen (2017). {}.",
    "Okafor (2017). {}.",
    "Amara Okafor , Mei Chen , and José Núñez . 2017 . {} . In Proceedings of Coasts .",
    "Okafor, A.B., {}, JOURNAL OF COASTS 44: 1699 (2017).",
    "Okafor 2017. {}. CACM.",
    "Okafor, Chen, Berg. {}. JMLR 2017",
    "amara Okafor and The Mud Team. 2017. {}. In Proceedings of Coasts.",
    "{}, Okafor, Chen, and Berg, ICDM 2017",
    "{}. Okafor, A. Journal of Coasts 2017",
    "{} (Okafor et al., 2017)",
    "{} (Okafor and Chen, 2017)",
    "{} by Okafor et al. ICML 2017",
    "{}, Amara Okafor, Mei Chen, EMNLP 2017",
    "{}. Amara Okafor and Mei Chen. EMNLP 2017.",
    "“{}” by Amara Okafor, Mei Chen, and José Núñez in EMNLP 2017.",
    '"{}", Okafor, A. and Chen, M, HICSS 2017',
    "•  {} [Abstract] [PDF]\n  Amara J. Okafor\n  In Proc. Coasts, pp. 1598-1601, July 2017.",
    'A.R.K. Okafor, Mei Chen and José Núñez\n  "{}",\n  Proceedings of ACL, 2017. Best Paper Award',
    "A. Okafor, M. Chen, {}, J. Comput. Phys. 378 (2017) 686–707.",
    "A. Okafor, M. Chen, {}, Coastal Eng. Lett. 378 (2017) 686–707.",
    "A. Okafor et al. (MUD Collaboration), {}, Phys. Rev. Lett. 116, 061102 (2017).",
    'A. Okafor et al. [MUD], "{}," Phys. Lett. B 716 (2017) 1',
    "Okafor AB, Chen M; MUD Study Group. {}. J Coast Res. 2017 Dec 31;383(27):2603-2615.",
    "Okafor A, Chen M. {}[J]. Journal of Coasts, 2017, 30.",
    "Okafor A, Chen M, Berg P, et al. {}[C]//Proceedings of Coasts. 2017: 770-778.",
    "Okafor, A., St. John, P. (2017). *{}*. Harbour Press.",
    "Okafor, A. (2017). {} (2nd ed.). Harbour Press.",
    "Okafor, A. (2017). {} [Doctoral dissertation, University of Mud].",
    "[OC17] Amara Okafor and Mei Chen. {}. In STOC, pages 1–9, 2017.",
    r"\bibitem{{oc}} A.~Okafor and M.~Chen, ``{},'' \emph{{J. Coasts}}, vol.~3, 2017.",
    "Amara Okafor, Wei Chen 0001, Kim N. Berg: {}. COASTS (1) 2017: 4171-4186",
    "Okafor,A. and Chen,M. (2017) {}. Coasts, 25, 1754–1760.",
    "Amara Okafor, Mei Chen; {}. Coast Res 2017; 9 (8): 1735–1780.",
    "Amara Okafor, Mei Chen, {}, Coasts, Volume 25, Issue 14, July 2017, Pages 1–9",
    "A. Okafor, {}, Springer, New York, 2017.",
    'Okafor, Amara. "{}." Coasts, vol. 78, no. 6, 2017, pp. 1–9. Accessed 3 Jan. 2024.',
    "Okafor et al. - 2017 - {}.pdf",
    "Okafor & Chen 2017 {}",
    "Okafor (2017) {}",
    'Okafor 2017, "{}"',
    "{} (Okafor, 2017)",
    "Title: {}\nAuthors: Amara Okafor,\n  Mei Chen\nYear: 2017",
    "Amara Okafor, Mei Chen, and\nJosé Núñez. 2017. {}.\nIn Proceedings of Coasts.",
]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "title", [TITLE, "Mud, Sand and Salt: C. elegans vs. Web 2.0", "Do tides matter? A second look"]
)
def test_each_style_gives_title_first_author_and_year(style, title):
    [citation] = parse(style.format(title))
    assert (citation.title, citation.year) == (title, 2017)
    assert citation.authors[0].endswith("Okafor")


def test_names_are_turned_round_and_the_venue_is_kept():
    [citation] = parse(STYLES[0].format(TITLE))
    assert citation.authors == ["A. Okafor", "P. van der Berg"]
    assert citation.venue == "Journal of Coasts"


def test_a_title_after_a_semicolon_is_not_one_more_author():
    [citation] = parse("Amara Okafor, Mei Chen; Sparse Tidal Maps. Coast Res 2017; 9 (8): 1–9.")
    assert (citation.title, len(citation.authors)) == ("Sparse Tidal Maps", 2)


def test_a_title_may_end_in_a_question_mark():
    [citation] = parse("Mei Chen and José Núñez. 2021. Is mud worth it? In Proceedings of Coasts.")
    assert citation.title == "Is mud worth it?"


@pytest.mark.parametrize(
    "title",
    [
        "Attention Is All You Need",
        "Meta Clustering",
        "0",
        "1984",
        "Goldberg 2003, an overview of construction grammar",
        "Lisbon 1755: The Earthquake",
        "SemEval-2010 Task 8: Multi-Way Classification",
        "Overview of TREC 2019. Deep Learning Track",
        '"Why Should I Trust You?": Explaining the Predictions of Any Classifier',
        '"Going on a vacation" takes longer than "Going for a walk"',
        "Guns, Germs, and Steel: The Fates of Human Societies",
        "Gödel, Escher, Bach: An Eternal Golden Braid",
        "Thinking, Fast and Slow",
        "Bigger, Better, Faster: Human-level Atari",
        "Romeo and Juliet. A reading",
        "J. S. Bach: The Learned Musician",
        "C. elegans and D. melanogaster as models, 1990-2020",
        "E. coli in 2011. An outbreak",
        "Vitamin D. A review of the evidence in 2019",
        "Hepatitis B, Hepatitis C and HIV: trends since 2001",
        "Brown v. Board of Education (1954) and its legacy",
        "Comment on “Mud moves” by Okafor et al. (2017)",
        "Reply to Okafor et al.: Mud does move",
        "Okafor et al. (2017) revisited: a failed replication",
        "Classification by Support Vector Machines and Boosted Trees",
        "Molecular Structure of Nucleic Acids: A Structure for Deoxyribose Nucleic Acid",
        "Magnetic studies of flavocytochrome C552. A mechanism for heme-flavin interaction.",
        "CTA #17. Concrete Corbels Attached to Precast Concrete Columns",
        "Global burden of disease (2019)",
        "Mortality in Puerto Rico, United States, 2017",
        "Cholera in Port Royal, Jamaica (1850)",
        "Measles Outbreak — San Diego, California, 2008",
        "Building sites with ASP.NET/MVC and Node.js",
        "Precision@10 (and why it misleads)",
        "Scaling to 1024.5000 tokens at 10.5/s",
        "The P53-1234 variant",
        "Replacing <unk> when a<b & c>d",
        "深度学习综述",
        "3. Mai",
        "Okafor et al. 2017",
        "Okafor et al., 2017b",
        "Okafor et al. (2017)",
        "Okafor, A. 2017.",
        "U.S. Census 2020. Methods and results",
        "Strain A, Strain B, and RSV: co-circulation",
        "Bayes, Laplace and Fisher (1922): three views",
        "Big Bird. Transformers for longer sequences, 2020",
        "Findings of the Shared Task (ACL 2019)",
        "The state of the tides (March, 2020)",
        "Hamlet (1603) Revisited",
        "Hurricane Katrina (2005) Damage in New Orleans",
        "The Mud Study Group (1999) and its critics",
    ],
)
def test_a_bare_title_is_left_alone(title):
    [citation] = parse(title)
    assert (citation.title, citation.authors, citation.year) == (title, [], None)
    assert not citation.identifiers
    assert not citation.url


@pytest.mark.parametrize(
    "text", [f"“{TITLE}”", f"  {TITLE}\n", "Sparse maps of\ntidal ﬂats", f"\ufeff{TITLE}\u200b"]
)
def test_a_title_loses_what_copying_added(text):
    assert [citation.title for citation in parse(text)] == [TITLE]


@pytest.mark.parametrize("separator", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("marker", ["", "- ", "1. "])
def test_a_reference_list_gives_each_paper(separator, marker):
    text = separator.join(marker + style.format(TITLE) for style in STYLES[:5])
    assert [citation.title for citation in parse(text)] == [TITLE] * 5


@pytest.mark.parametrize(
    "ending",
    ["https://doi.org/10.5555/Mud.7", "doi:10.5555/mud.7.", "\nDOI: 10.5555/MUD.7 PMID: 12"],
)
def test_a_citation_keeps_its_identifier(ending):
    [citation] = parse(f"{STYLES[0].format(TITLE)} {ending}")
    assert (citation.title, citation.doi, citation.year) == (TITLE, "10.5555/mud.7", 2017)


def test_a_reference_list_from_a_pdf_is_split_where_authors_start():
    text = (
        "Okafor, A., Lind, Z.,\nChen, M., & Wit, T. (2017). Maps of flats and what\nlives there.\n"
        "J. Coast. Res. 30, 1-9. https://doi.org/10.5555/\nmud.7\n"
        "Berg, P. (2018). Maps of marshes in\nEurope. Journal of Coasts, 31(2), 1-9."
    )
    assert [(c.title, len(c.authors), c.doi) for c in parse(text)] == [
        ("Maps of flats and what lives there", 4, "10.5555/mud.7"),
        ("Maps of marshes in Europe", 1, ""),
    ]


@pytest.mark.parametrize("style", ["{} (2015) {}. Science 349:1", "{}. {}. Nature 4, 1–9 (2015)."])
def test_a_team_can_be_the_author(style):
    [citation] = parse(style.format("Open Mud Collaboration", TITLE))
    assert (citation.title, citation.authors) == (TITLE, ["Open Mud Collaboration"])


def test_the_stamp_on_a_preprint_is_no_title():
    [citation] = parse("arXiv:2101.00001v2 [cs.CL] 16 Oct 2021")
    assert (citation.title, citation.arxiv_id) == ("", "2101.00001")


def test_a_title_with_only_its_conference():
    [citation] = parse(f"{TITLE} (NeurIPS 2017)")
    assert (citation.title, citation.venue, citation.year) == (TITLE, "NeurIPS", 2017)


def test_a_column_of_titles():
    titles = ["Mud moves", "Sand stays", "Salt dissolves"]
    assert [citation.title for citation in parse("\n".join(titles))] == titles


def test_two_lines_are_one_wrapped_title_unless_an_empty_line_parts_them():
    assert len(parse("Mud Moves Faster\nThan Sand")) == 1
    assert len(parse("Mud moves\n\nSand stays")) == 2
    assert len(parse("“Mud moves”\n“Sand stays”")) == 2
