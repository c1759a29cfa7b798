import pytest

from posts.summary.drafting import commentaries, gists, remarks
from posts.summary.drafting.prose import Cited, Commentary

FOCUS = Cited("Sleep Consolidates Birdsong in Juvenile Finches", "Ada Okafor and Li Wen")
RELATED = Cited("Replay of Motor Sequences During Naps", "Jo Moreau, Sam Pike", "Neuron")
AIM = "The paper examines whether short naps replay the motor patterns of the morning."
FINDING = "They find that replay doubles after practice and predicts the next day's accuracy."


def read(text, *, id=1, paper=RELATED, takeaway=""):
    return commentaries.read(Commentary(id, "Noor Haddad", text, paper, takeaway), [FOCUS])


def texts(sentences):
    return [each.text for each in sentences]


def gist(*write_ups):
    return texts(gists.gist([read(text, id=id) for id, text in enumerate(write_ups)]))


@pytest.mark.parametrize(
    "opening",
    [
        f"Noor Haddad\nRelated paper: {RELATED.title}, Moreau et al. Neuron 2020\n"
        f"Focus paper: {FOCUS.title}\n\n",
        f"**Focus paper:** {FOCUS.title}\n\n",
        f"# {RELATED.title}\nhttps://example.org/naps\n\n",
        f"Hi all,\n\nThis week I read “{RELATED.title}” by Moreau and Pike. ",
        "Sorry that this is so late in the day! For my related paper, I chose a study of naps. ",
        "> We present the first evidence that naps matter to birds.\n\n",
        "“We present the first evidence that naps matter to birds.” ",
    ],
)
def test_headers_asides_and_other_peoples_words_are_left_out(opening):
    assert gist(f"{opening}{AIM} {FINDING}\n\nSee you all on Thursday.\n\n-Noor") == [AIM, FINDING]


def test_a_sentence_that_only_mentions_reading_is_kept():
    sentence = "The paper I read this week proposes a cheap way to record sleeping birds."
    assert gist(sentence) == [sentence]


def test_a_late_finding_beats_early_detail_within_eighty_words():
    parts = ["cages", "lamps", "feeders", "perches", "wires", "timers", "doors", "probes"]
    detail = " ".join(
        f"Some {p} sat by {p}{p} or near x{p} and behind y{p} or z{p}." for p in parts
    )
    chosen = gist(f"{AIM} {detail} {FINDING}")
    assert (chosen[0], chosen[-1]) == (AIM, FINDING)
    assert 60 < len(" ".join(chosen).split()) <= 80


def test_two_readers_are_both_heard_and_nothing_is_said_twice():
    echo = "This paper examines whether naps replay morning motor patterns."
    chosen = gist(AIM, f"{echo} {FINDING}")
    assert FINDING in chosen
    assert (AIM in chosen) != (echo in chosen)


def test_a_sentence_is_never_parted_from_the_one_it_leans_on():
    too_long = "The rig has " + "wires and " * 45 + "a lamp."
    assert gist(f"{AIM} {too_long} This shows that the setup was costly.") == [AIM]


def test_a_takeaway_wins():
    assert texts(gists.gist([read(AIM, takeaway="Naps are practice.")])) == ["Naps are practice."]
    assert gist(f"{AIM}\n\n**TL;DR:** Naps are practice.") == ["Naps are practice."]


def test_other_languages_give_their_opening_sentences():
    opening = [
        "Die Studie untersucht den Mittagsschlaf junger Vögel.",
        "Dazu wurden z. B. Finken gefilmt.",
    ]
    long_one = "Danach " + "sehr " * 75 + "lange nichts."
    text = f"Artikel: {RELATED.title}\n\n{' '.join(opening)} {long_one} Am Ende kommt noch etwas."
    assert gist(text) == opening


@pytest.mark.parametrize(
    "turn",
    ["As for the focus paper, ", "\n\n## Focus paper\n", "\n\nFocus paper: ", "In Okafor et al., "],
)
def test_words_on_the_focus_paper_go_to_the_remarks_and_not_the_gist(turn):
    prose = read(f"{AIM} {turn}I am not convinced that six birds are enough.")
    assert texts(gists.gist([prose])) == [AIM]
    (said,) = remarks.remark(prose)
    assert said.text.endswith("I am not convinced that six birds are enough.")
    assert remarks.has_doubt([said])


def test_a_comparison_with_the_focus_paper_is_still_about_the_related_one():
    assert remarks.remark(read(f"Unlike the focus paper, it studies adult birds. {FINDING}")) == []


def test_without_a_related_paper_everything_is_about_the_focus_paper():
    prose = read(
        "Juveniles were recorded for ninety nights. I liked the figures a lot.", paper=None
    )
    assert texts(remarks.remark(prose)) == ["I liked the figures a lot."]
    assert not remarks.has_doubt(remarks.remark(prose))


def test_the_members_questions_are_kept_and_the_papers_own_are_not():
    prose = read(
        "The authors ask two things:\n- Do naps replay any song?\n- Does replay help learning?\n\n"
        "Would this hold for parrots? I wonder how they kept the birds awake."
    )
    assert [texts(each) for each in remarks.questions(prose)] == [
        ["Would this hold for parrots?"],
        ["I wonder how they kept the birds awake."],
    ]


@pytest.mark.parametrize("text", ["", "-Noor", "#", "```\ncode", "https://example.org"])
def test_a_write_up_with_no_prose_has_no_gist(text):
    assert gist(text) == []
