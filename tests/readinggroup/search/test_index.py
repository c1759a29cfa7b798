from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from readinggroup.search import index, query, snippets
from readinggroup.search.models import Entry

pytestmark = pytest.mark.django_db


def put(id, text, *, title="", kind="post", group_id=1, author_id=None, year=2024):
    date = datetime(year, 6, 1, tzinfo=UTC)
    index.put(index.Document(kind, id, group_id, title, text, author_id, date))


def find(typed, **filters):
    return [match.object_id for match in query.matches(query.parse(typed), group_id=1, **filters)]


def find_unfinished(typed):
    asked = query.parse_unfinished(typed)
    return [match.object_id for match in query.matches(*asked, group_id=1)] if asked else []


def snippet(text, typed):
    put(1, text)
    entry = Entry.objects.get()
    return snippets.snippet(entry.text, entry.terms, query.parse(typed))


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("As Öztürk shows", "öztürk"),
        ("As Öztürk shows", "ÖZTÜRK"),
        ("As Öztürk shows", "ozturk"),
        ("As Ozturk shows", "O\u0308ztu\u0308rk"),
        ("Łukasz, Søren and Yıldız", "lukasz soren YILDIZ"),
        ("Die Straße", "strasse"),
        ("They labelled the examples", "labelling example"),
        ("Settles’s survey", "settles"),
        ("an efﬁcient classiﬁer", "efficient classifiers"),
        ("a multi-label task", "label"),
        ("a multi label task", "multi-label"),
        ("我们讨论了主动学习的方法", "主动学习"),
        ("我们讨论了主动学习的方法", "法"),
        ("このデータで機械学習を試した", "機械学習 データ"),
        ("使用BERT模型", "bert"),
        ("기계학습을 공부한다", "학습"),
        ("Обучение с подкреплением", "ОБУЧЕНИЕ"),
        ("मशीन लर्निंग", "लर्निंग"),
        ("to be or not to be", '"or not"'),
        ("salt AND pepper", "AND"),
    ],
)
def test_finds(text, typed):
    put(1, text)
    put(2, "something else")
    assert find(typed) == [1]


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("learning is active", '"active learning"'),
        ("learning is active", "“active learning”"),
        ("active people", "active learning"),
        ("学生练习", "学习"),
        ("かき", "がき"),
        ("anything", "group:1"),
        ("anything", "post"),
        ("anything", '"'),
    ],
)
def test_does_not_find(text, typed):
    put(1, text)
    assert find(typed) == []


@pytest.mark.parametrize("typed", ["lab", "labelli", "ÖZT", "ozturk multi-lab", '"by ozturk" обуч'])
def test_finds_a_word_by_its_start(typed):
    put(1, "Multi-labelling by Öztürk: обучение", kind="paper")
    put(2, "something else")
    put(3, "Multi-labelling by Öztürk: обучение", kind="paper", group_id=2)
    assert find_unfinished(typed) == [1]


@pytest.mark.parametrize(
    "typed", ["la", "bell", '"labelli"', "other lab", "lab by", "auth", "grou"]
)
def test_does_not_find_by_a_start(typed):
    put(1, "Labelling by hand", kind="paper", author_id=7)
    assert find_unfinished(typed) == []


def test_a_start_in_the_title_ranks_first_and_follows_edits():
    put(1, "nothing more", title="Kernels")
    put(2, "a kernel", kind="paper")
    put(3, "a kernel", kind="paper")
    put(3, "a colonel", kind="paper")
    put(4, "a kernel", kind="post")
    assert find_unfinished("kern") == [1, 2]


def test_a_text_of_very_many_long_words_is_indexed():
    put(1, " ".join(f"{number}{'𐐨' * 20}" for number in range(15_000)), kind="paper")
    assert find_unfinished("123𐐨") == [1]


def test_a_phrase_is_found_at_the_end_of_a_very_long_text():
    put(1, "the end " * 12_000 + "the very end")
    assert find('"very end"') == [1]


def test_a_phrase_does_not_run_from_text_into_title():
    put(1, "very active", title="Learning")
    assert find('"active learning"') == []


def test_titles_rank_first_then_texts_that_dwell_on_the_word():
    put(1, "nothing more", title="Kernels")
    put(2, "kernel " * 8)
    put(3, "one kernel, another kernel")
    for id in range(4, 200):
        put(id, "a kernel in passing")
    assert find("kernel") == [1, 2, 3, *range(199, 3, -1)]


def test_words_in_a_row_rank_above_words_apart():
    put(1, "on active learning")
    put(2, "learning to be active")
    assert find("active learning") == [1, 2]


def test_follows_edits_and_removals():
    put(1, "first draft")
    put(1, "second draft")
    assert (find("first"), find("second")) == ([], [1])
    index.remove("post", 1)
    assert find("draft") == []


def test_filters():
    put(1, "word", kind="comment")
    put(2, "word", author_id=7)
    put(3, "word", year=2011)
    put(4, "word", group_id=2)
    assert find("word") == [3, 2, 1]
    assert find("word", kind="comment") == [1]
    assert find("word", author_id=7) == [2]
    assert find("word", span=[datetime(year, 1, 1, tzinfo=UTC) for year in (2011, 2012)]) == [3]


def test_a_snippet_marks_words_as_they_were_written_and_escapes_the_rest():
    assert snippet("<b>Öztürk</b> labelled it.", "ozturk labels") == (
        "&lt;b&gt;<mark>Öztürk</mark>&lt;/b&gt; <mark>labelled</mark> it."
    )


def test_a_snippet_is_cut_around_the_match():
    html = snippet("before " * 500 + "主动学习" + " after" * 500, "主动学习")
    assert html == "… " + "before " * 10 + "<mark>主动学习</mark>" + " after" * 20 + "\xa0…"


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=200))
def test_any_text_can_be_stored_and_searched_for(text):
    assert "<" not in snippet(text, text).replace("<mark>", "").replace("</mark>", "")
    assert find(text) in ([], [1])
    assert find_unfinished(text) in ([], [1])
