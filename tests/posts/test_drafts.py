"""Each way of losing text, as the server alone meets it."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from posts import actions
from posts.models import Comment, Draft, Post
from readinggroup.groups.models import Member
from tests import cast

from .forms import Tab, browser_of

LONG = "\nA long and careful text, with </textarea> in it."


def drafts():
    return sorted(Draft.objects.values_list("text", flat=True))


def test_a_draft_comes_back_and_goes_once_published(tab):
    tab().autosave(text=LONG, takeaway="In short")
    again = tab()
    assert (again.text, again.fields["takeaway"]) == (LONG, "In short")
    again.send()
    assert (Post.objects.get().text, drafts()) == (LONG, [])


def test_sending_takes_along_only_the_drafts_that_it_holds_whole(tab):
    beginning, other, titled, sent = (tab("/g/lab/write/") for _ in range(4))
    beginning.autosave(text="Sheep are")
    other.autosave(text="Goats are")
    titled.autosave(text="Sheep", title="Another note")
    sent.send(text="Sheep are calm.")
    assert drafts() == ["Goats are", "Sheep"]


def test_a_reply_goes_where_its_page_says_whatever_draft_it_resumes(tab, peer):
    post = cast.make_post(peer)
    comment, url = (
        cast.make_comment(peer, post),
        reverse("posts:comment_on_post", args=["lab", post.pk]),
    )
    tab(url).autosave(text="Begun under the post")
    tab(f"{url}?parent={comment.pk}").send(text="A reply")
    assert Comment.objects.get(text="A reply").parent == comment


def test_a_text_saved_on_both_sides_of_a_reload_is_one_draft(tab):
    before, after = tab("/g/lab/write/"), tab("/g/lab/write/")
    before.autosave(text="Shepe are calm.")
    after.autosave(text="Shepe are calm.")
    after.send(text="Sheep are calm.")
    assert drafts() == []


def test_a_draft_is_its_authors_alone(tab, admin, write_url):
    editor = tab()
    editor.autosave(text="Secret thought")
    client, draft = browser_of(admin), Draft.objects.get()
    for url in (write_url, f"{write_url}?draft={draft.pk}", "/g/lab/drafts/"):
        assert b"Secret" not in client.get(url).content
    token = {"csrfmiddlewaretoken": client.cookies["csrftoken"].value}
    assert client.post("/g/lab/write/save/", editor.fields | token).status_code == 404
    assert client.post(f"/g/lab/drafts/{draft.pk}/discard/", token).status_code == 404


def test_a_refused_text_is_shown_again_and_kept(tab):
    editor, text = tab(), "a" * 100_001
    editor.send(text=text)
    assert "limit is 100,000" in editor.page.text
    assert editor.text == tab().text == text


@pytest.mark.parametrize(
    "mishap", ["login ends", "cookies go", "token changes", "another signs in"]
)
def test_a_text_that_cannot_be_sent_waits_for_its_author(
    tab, member, peer, write_url, time_machine, mishap
):
    editor = tab()
    if mishap == "login ends":
        time_machine.move_to(timezone.now() + timedelta(days=200))
    elif mishap == "cookies go":
        editor.client.cookies.clear()
    elif mishap == "token changes":
        editor.client.cookies["csrftoken"] = "a" * 32
    else:
        editor.client.force_login(peer.user)
    response = editor.send(text=LONG)
    assert not Post.objects.exists()
    assert Draft.objects.get().author == member
    assert Tab(browser_of(member), response.url).text == LONG


def test_without_a_true_seal_nothing_is_kept_or_published(tab):
    editor = tab()
    assert editor.send(text="Forged", seal="a:b:c", csrfmiddlewaretoken="").status_code == 403
    assert not drafts()
    assert not Post.objects.exists()


def test_a_removed_members_seal_is_worth_nothing(tab):
    editor = tab()
    Member.objects.update(removed_at=timezone.now())
    assert editor.send(text="Still here?").status_code == 404
    assert not drafts()


def test_a_comment_outlives_an_ended_login_and_a_deleted_post(tab, member, peer):
    post = cast.make_post(peer)
    first, second = (tab(f"/g/lab/posts/{post.pk}/comments/") for _ in range(2))
    actions.delete_writing(actor=peer, writing=post)
    assert "Too late" in tab(first.send(text="Too late").url).page.text
    second.client.logout()
    second.send(text="Later still")
    assert drafts() == ["Later still", "Too late"]
    assert not Comment.objects.exists()


@pytest.mark.parametrize("started", [True, False], ids=["from a draft", "from nothing"])
def test_a_stale_tab_is_warned_and_both_drafts_are_kept(tab, started):
    if started:
        tab().autosave(text="A start")
    fresh, stale = tab(), tab()
    assert not fresh.autosave(text="The long text")
    assert "The long text" in stale.autosave(text="Stub")
    assert not fresh.autosave(text="The longer text")
    assert drafts() == ["Stub", "The longer text"]
    reopened = tab()
    assert reopened.text == "The longer text"
    assert tab(reopened.page.select_one(".notice a")["href"]).text == "Stub"


def test_emptying_a_stale_tab_deletes_nothing(tab):
    tab().autosave(text="A start")
    fresh, stale = tab(), tab()
    fresh.autosave(text="The long text")
    stale.autosave(text="")
    assert drafts() == ["The long text"]


def test_a_stale_tab_is_warned_before_it_publishes_a_second_post(tab):
    fresh, stale = tab(), tab()
    fresh.send(text="The long text")
    assert stale.send(text="Stub").status_code == 409
    assert "The long text" in stale.page.text
    assert stale.send().status_code == 302
    assert Post.objects.count() == 2


def test_a_stale_tab_cannot_overwrite_a_newer_edit_unseen(tab, member):
    post = cast.make_post(member)
    fresh, stale = (tab(f"/g/lab/posts/{post.pk}/edit/") for _ in range(2))
    fresh.send(text="The long text")
    assert stale.send(text="Stub").status_code == 409
    assert Post.objects.get().text == "The long text"
    assert (stale.text, "The long text" in stale.page.text) == ("Stub", True)
    stale.send()
    assert Post.objects.get().text == "Stub"
    assert post.revisions.last().text == "The long text"


def test_a_pin_does_not_make_a_tab_stale(tab, member, admin):
    post = cast.make_post(member)
    editor = tab(f"/g/lab/posts/{post.pk}/edit/")
    actions.pin_post(actor=admin, post=post)
    assert editor.send(text="Changed.").status_code == 302


def test_a_lost_answer_does_not_make_a_tab_stale(tab):
    editor = tab()
    editor.autosave(text="One")
    assert not editor.autosave(text="One two", stamp="")
    assert drafts() == ["One two"]


def test_two_new_notes_are_not_rivals(tab):
    first, second = tab("/g/lab/write/"), tab("/g/lab/write/")
    assert not first.autosave(text="One") + second.autosave(text="Two")
    assert tab("/g/lab/write/?draft=none").text == ""
