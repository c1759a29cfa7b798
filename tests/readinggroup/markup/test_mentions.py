import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from readinggroup.markup import render
from readinggroup.markup.mentions import prose_of, with_mentions, without_mentions
from readinggroup.markup.names import Person, Roster

from .test_safety import PIECES, assert_harmless

NAMES = [
    "Zoë Ng",
    "Sam Li",
    "Sam Li Wei",
    "Eve Ray",
    "Dan Fox",
    "Dan Fox",
    "Dan",
    "Jean-Luc O’Hara",
]
NAMES += ["Mary Ann Evans", "Cher", "प्रिया शर्मा", "王伟", "Tom & Co"]
ROSTER = Roster(Person(*each) for each in enumerate(NAMES, start=1))


def linked(text):
    html = render(text)
    meanings = ROSTER.meanings(prose_of(html), {})
    return with_mentions(html, {name: pk and f"/{pk}" for name, pk in meanings.items()})


def mentions(text):
    found = BeautifulSoup(linked(text), "html.parser").select(".mention")
    return [(each.text, each.get("href")) for each in found]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Thanks, @Zoë Ng’s point stands", [("@Zoë Ng", "/1")]),
        ("@zoe and (@Sam Li)", [("@zoe", "/1"), ("@Sam Li", "/2")]),
        ("**@Sam Li Wei** agreed", [("@Sam Li Wei", "/3")]),
        ("@Sam is two people", [("@Sam", None)]),
        ("a@zoe.org, `@Zoë`, $@Zoë$, @Zoella, [@Zoë](/a)\n\n> @Zoë\n\n```py\n@Zoe\n```", []),
        ("@Eve Sedgwick’s book, @Eve", [("@Eve Sedgwick", None), ("@Eve", "/4")]),
        ("@Eve de Beauvoir and @Eve O'Neil", [("@Eve de Beauvoir", None), ("@Eve O'Neil", None)]),
        ("@Eve-Marie and @Eve Ray-Smith", [("@Eve Ray-Smith", None)]),
        ("@Eve I’m sure. @Eve What now? @Eve, Ada did.", [("@Eve", "/4")] * 3),
        ("@Eve *Sedgwick*, **@Eve** Sedgwick", [("@Eve", None)] * 2),
        ("@Eve *Sedgwick*, @Eve, @Eve **Ray**", [("@Eve", None), ("@Eve", "/4"), ("@Eve", "/4")]),
        ("@Eve `x` Sedgwick\n\n- *@Eve*\n- Sedgwick", [("@Eve", "/4")] * 2),
        ("@Eve Ray Bayes said so", [("@Eve Ray", "/4")]),
        ("@Eve\nSheep count.", [("@Eve", "/4")]),
        ("@Dan, @Dan Fox", [("@Dan", None), ("@Dan Fox", None)]),
        ("@Dan Fox#2 Look, @Dan#1", [("@Dan Fox#2", "/6"), ("@Dan#1", "/7")]),
        ("@jean luc o'hara, not @Jean", [("@jean luc o'hara", "/8")]),
        ("@Mary Ann or @Mary Ann Smith", [("@Mary Ann", "/9"), ("@Mary Ann Smith", None)]),
        ("@Cher, not @Cher Wang", [("@Cher", "/10"), ("@Cher Wang", None)]),
        (
            "@प्रिया, 请问@王伟，@Tom & Co",
            [("@प्रिया", "/11"), ("@王伟", "/12"), ("@Tom & Co", "/13")],
        ),
        ('[a](/b "c> @Eve") ![> @Eve](/d)', []),
    ],
)
def test_names_are_read_as_meant(text, found):
    assert mentions(text) == found


@pytest.mark.parametrize(
    "words",
    [
        *("Can you check?", "Do you agree?", "You are right", "See Table 2", "BERT is cited"),
        *("LSTMs fail", "Don't worry", "You’re right", "Let's meet", "Figure 3 is off", "No."),
        *("A good point", "**Can** you?", "Thanks!", "Will you come?", "OK"),
    ],
)
def test_a_sentence_after_a_first_name_is_no_surname(words):
    assert mentions(f"@Eve {words}") == [("@Eve", "/4")]


@pytest.mark.parametrize(
    "text",
    [
        *("@Eve Sedgwick wrote", "@Eve K. Sedgwick", "@Eve A. Sedgwick", "@EVE SEDGWICK"),
        *("@Eve Sedgwick 1990", "Ask @Eve Do.", "@Eve May, too", "@Eve D'Arcy", "@Eve McCoy"),
    ],
)
def test_another_surname_after_a_first_name_is_someone_else(text):
    assert [address for _typed, address in mentions(text)] == [None]


def test_each_handle_mentions_its_own_person():
    handles = ROSTER.handles()
    assert [name for name in handles.values() if "#" in name] == ["Dan Fox#1", "Dan Fox#2", "Dan#1"]
    for pk, handle in handles.items():
        assert mentions(f"Ask @{handle} first.") == [(f"@{handle}", f"/{pk}")]


def test_a_namesake_keeps_their_number_when_the_other_has_left():
    roster = Roster([Person(1, "Dan Fox", is_present=False), Person(2, "Dan Fox")])
    assert roster.meanings("@Dan Fox#2", {}) == {"dan fox#2": 2}
    assert roster.meanings("@Dan Fox#1", {}) == {"dan fox#1": None}


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "@Eve", " @Dan", "@Tom & Co", " Ray", "\xa0"] * 2)))
def test_linking_changes_no_word_and_lets_nothing_in(pieces):
    text = "".join(pieces)
    assert_harmless(linked(text))
    before, after = render(text), without_mentions(linked(text))
    assert BeautifulSoup(after, "html.parser") == BeautifulSoup(before, "html.parser")
