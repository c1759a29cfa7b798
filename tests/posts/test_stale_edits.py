"""An edit changes only what was touched, and making it twice is making it once."""

from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posts import actions
from posts.fingerprints import fingerprint
from posts.forms import split_tags
from posts.models import Comment, Draft, Post, Tag
from posts.rebasing import rebased
from posts.sheets import Place, Sheet
from tests import cast


@pytest.fixture
def group(db):
    return cast.make_group(privacy="public")


@pytest.fixture
def post(member):
    return actions.publish_post(actor=member, kind="note", title="Sheep", text="Clam.", tags=["a"])


@pytest.fixture
def edit(tab, post):
    return lambda query="": tab(f"/g/lab/posts/{post.pk}/edit/{query}")


def state(post):
    post = Post.objects.get(pk=post.pk)
    return post.title, post.text, post.audience, sorted(tag.name for tag in post.tags.all())


def test_an_older_tab_mends_only_its_typo(edit, post):
    older = edit()
    edit().send(audience="group", tags="a, b", title="Ewes")
    assert older.send(text="Calm.").status_code == 302
    assert state(post) == ("Ewes", "Calm.", "group", ["a", "b"])


def test_an_older_tab_that_leaves_the_text_alone_keeps_the_newer_text(edit, post):
    older = edit()
    edit().send(text="Calm.", tags="a, b")
    assert older.send(tags="c").status_code == 302
    assert state(post) == ("Sheep", "Calm.", "public", ["b", "c"])


def test_a_clash_over_the_text_undoes_nothing_else(edit, post):
    older = edit()
    edit().send(text="Theirs.", audience="group", tags="b")
    assert older.send(text="Mine.").status_code == 409
    assert (older.fields["audience"], older.fields["tags"]) == ("group", "b")
    older.send()
    assert state(post) == ("Sheep", "Mine.", "group", ["b"])


@pytest.mark.parametrize("answer", ["group", "public"])
def test_a_tab_that_says_members_only_asks_before_it_saves_to_the_web(edit, post, answer):
    edit().send(audience="group")
    older = edit()
    edit().send(audience="public")
    assert "was made public" in older.send(text="Between us.").text
    assert (older.fields["audience"], state(post)[1:3]) == ("group", ("Clam.", "public"))
    older.send(audience=answer)
    assert state(post)[1:3] == ("Between us.", answer)


@pytest.mark.parametrize("is_edit", [False, True])
def test_a_comment_begun_for_members_stays_with_them(tab, edit, post, member, is_edit):
    url = f"/g/lab/posts/{post.pk}/comments/"
    if is_edit:
        url = f"/g/lab/comments/{actions.add_comment(actor=member, on=post, text='Hi').pk}/edit/"
    edit().send(audience="group")
    older = tab(url)
    edit().send(audience="public")
    older.send(text="Between us.")
    assert Comment.objects.get(text="Between us.").audience == "group"


def test_a_resumed_draft_still_asks_before_it_replaces_a_newer_text(edit, post, member):
    edit().autosave(text="Mine.")
    actions.change_post(actor=member, post=post, text="Theirs.")
    resumed = edit(f"?draft={Draft.objects.get().pk}")
    assert (resumed.send().status_code, state(post)[1]) == (409, "Theirs.")


@pytest.mark.parametrize("says_what_it_showed", [True, False])
def test_a_resumed_draft_shows_and_keeps_what_changed(edit, post, member, says_what_it_showed):
    page = edit()
    if not says_what_it_showed:
        del page.fields["shown"]
    page.autosave(text="Calm.")
    actions.change_post(actor=member, post=post, tags=["a", "b"], group_only=True)
    resumed = edit()
    assert (resumed.fields["audience"], sorted(split_tags(resumed.fields["tags"]))) == (
        "group",
        ["a", "b"],
    )
    resumed.send()
    assert state(post) == ("Sheep", "Calm.", "group", ["a", "b"])


def test_what_the_editor_cannot_show_is_left_alone(edit, post, member):
    actions.change_post(actor=member, post=post, takeaway="In short", tags=["Doe, Jane"])
    edit().send(text="Calm.")
    assert (Post.objects.get().takeaway, state(post)[3]) == ("In short", ["Doe, Jane"])


def test_restoring_undoes_only_the_words(tab, edit, post):
    edit().send(text="Calm.")
    edit().send(title="Ewes", audience="group", tags="b")
    page = edit()
    url = f"/g/lab/posts/{post.pk}/history/{post.revisions.earliest('pk').pk}/restore/"
    page.client.post(url, page.fields)
    once = Post.objects.values().get(), post.revisions.count()
    assert state(post) == ("Ewes", "Clam.", "group", ["b"])
    page.client.post(url, page.fields)
    assert (Post.objects.values().get(), post.revisions.count()) == once


def test_restoring_brings_back_a_title_that_those_changes_replaced(edit, post, member):
    edit().send(title="Ewes", text="Calm.")
    actions.restore_revision(actor=member, revision=Post.objects.get().revisions.get())
    assert state(post)[:2] == ("Sheep", "Clam.")


def test_editing_or_pinning_twice_is_once(edit, post, admin):
    page = edit()
    for _click in range(2):
        assert page.send(text="Calm.", tags="B", title="Ewes ").status_code == 302
        actions.pin_post(actor=admin, post=post)
        assert Post.objects.values_list("version", "is_pinned").get() == (3, True)


def test_retyping_a_tag_corrects_its_case_on_every_page(edit, peer, client):
    actions.publish_post(actor=peer, kind="note", text="Hi", tags=["A"])
    assert "<bdi>a</bdi>" in client.get("/g/lab/posts/").text
    edit().send(tags="A")
    assert client.get("/g/lab/posts/").text.count("<bdi>A</bdi>") == 2


def test_only_a_tag_that_no_other_post_has_can_be_respelled(edit, peer):
    edit().send(tags="a!")
    actions.publish_post(actor=peer, kind="note", text="Hi", tags=["a"])
    edit().send(tags="a?")
    assert Tag.objects.get().name == "a!"


def shown_as(values):
    shown = urlencode(values | {"text": fingerprint(values["text"])})
    return values | {"base": fingerprint(values["text"], values["title"]), "shown": shown}


WORDS = dict.fromkeys(["text", "title", "takeaway", "about", "audience"], st.sampled_from("abc"))
VALUES = st.fixed_dictionaries(
    WORDS | {"tags": st.sets(st.sampled_from("abc")).map(lambda tags: ", ".join(sorted(tags)))}
)


@given(then=VALUES, typed=VALUES, now=VALUES)
def test_each_field_is_as_typed_if_touched_and_else_as_it_is_now(then, typed, now):
    sheet = rebased(Sheet(Place(1, "note"), shown_as(then) | typed), shown_as(now))
    for name in WORDS:
        assert sheet.values[name] == (now if typed[name] == then[name] else typed)[name]
    before, after, current = (set(split_tags(each["tags"])) for each in (then, typed, now))
    assert set(split_tags(sheet.values["tags"])) == current - (before - after) | (after - before)
    is_clash = len({then["text"], typed["text"], now["text"]}) == 3
    assert (sheet.values["base"] != shown_as(now)["base"]) == is_clash
    assert rebased(sheet, shown_as(now)).values == sheet.values
