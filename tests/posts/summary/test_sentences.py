import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posts.summary.drafting import sentences


def split(text):
    return [
        each for block in sentences.split(text) if not block.is_heading for each in block.sentences
    ]


@pytest.mark.parametrize(
    "expected",
    [
        ["Okafor et al. (2019) use priors, e.g. Gaussian ones.", "See Fig. 3 for why."],
        ["It follows Okafor et al.", "They add a prior."],
        ["J. R. Moreau got 3.5 points.", "That is a lot!"],
        ["They minimise $f(x) = 1. G! H$ by hand.", "It works."],
        ["Labels cost $3 each.", "Experts cost $8 each."],
        [r"Let \(a. B\) be given.", "Then call `run(). Stop()` twice."],
        ["It fails (why? Nobody knows. Not them) on long inputs.", "Pity."],
        ['They call it "free lunch."', "I disagree."],
        ["**It is fast. It is wrong.**", "Both matter."],
        ["See [the code. Really](https://example.org/a.B) for more.", "It is short."],
        ["no capitals here at all.", "still two sentences."],
        ["There are two steps: 1. Sample the tree.", "Then prune it."],
    ],
)
def test_sentences_end_only_where_the_writer_ended_them(expected):
    assert split(" ".join(expected)) == expected


def test_chinese_needs_no_spaces():
    assert split("本文提出了一种新方法。效果很好！") == ["本文提出了一种新方法。", "效果很好！"]


def test_lines_wrapped_by_hand_are_joined():
    text = "The study follows four hundred finches on two islands, counted by\n"
    text += "Darwin's heirs since\n2010. They shrink."
    assert split(text)[0].endswith("counted by Darwin's heirs since 2010.")


def test_displayed_maths_stays_in_its_sentence():
    text = "The loss is\n\n$$\nL = a. B % the usual\n+ c\n$$\n\nwhere $a$ is fixed. It is convex."
    assert split(text) == ["The loss is $$ L = a. B + c $$ where $a$ is fixed.", "It is convex."]


def test_each_list_item_stands_alone():
    assert split("Gains:\n- less memory\n• more speed\n1) fewer bugs") == [
        "Gains:",
        "less memory",
        "more speed",
        "fewer bugs",
    ]


def test_code_tables_figures_and_block_quotes_are_not_the_writers_prose():
    text = "Mine.\n\n```\nx = 1. Y\n\nz\n```\n> Theirs.\n> Too.\n\n"
    text += "| a | b |\n|---|---|\n\n![A plot](p.png)\n\nMine too."
    assert split(text) == ["Mine.", "Mine too."]


def test_a_sentence_takes_its_links_along_and_leaves_its_footnotes():
    text = "It uses [trees][t].[^1] Good.\n\n[t]: https://example.org/t\n[^1]: Oaks."
    assert split(text) == ["It uses [trees](https://example.org/t).", "Good."]


def test_list_items_do_not_run_together():
    assert (
        sentences.join(["less memory", "Is it?", "more speed"]) == "less memory. Is it? more speed"
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from([*'$.?*`()"\n #>:|-', "\n\n", "word ", "The ", "$x. Y$", "\\[", "\\]"])
    )
)
def test_no_sentence_holds_anything_that_was_not_written(pieces):
    text = "".join(pieces)
    for sentence in split(text):
        assert re.sub(r"\s", "", sentence) in re.sub(r"\s", "", text)
