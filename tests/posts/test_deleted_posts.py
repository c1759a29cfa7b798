"""The comments on a deleted post stay their authors', and nothing of the post stays with them."""

import io
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.utils import timezone

from posts import actions
from posts.archive.leaving.actions import delete_account
from posts.models import Comment, Post
from posts.summary.actions import publish_summary
from posts.tasks import tidy
from tests import cast

from .archive.moving.term import entries_of, exported, imported, whole_database


@pytest.fixture
def post(group, peer, leader, reading):
    group.privacy = reading.audience = "public"
    group.save()
    reading.save()
    words = {"title": "Regret", "text": "Regret", "takeaway": "Regret holds.", "tags": ["Sheep"]}
    post = actions.publish_post(actor=peer, kind="commentary", reading=reading, **words)
    publish_summary(actor=leader, reading=reading)
    return post


@pytest.fixture
def comment(member, post):
    return actions.add_comment(actor=member, on=post, text="Alpacas hum.")


@pytest.fixture
def empty_trash(time_machine):
    def a_month_later():
        time_machine.move_to(timezone.now() + timedelta(days=31))
        tidy()
        connection.check_constraints()

    return a_month_later


@pytest.fixture(params=["deleted", "removed", "deleted, emptied", "removed, emptied"])
def outliving(request, admin, peer, post, comment, empty_trash):
    """A comment whose post has gone in one of these ways."""
    actions.delete_writing(actor=admin if "removed" in request.param else peer, writing=post)
    if "emptied" in request.param:
        empty_trash()
    return Comment.objects.get()


def test_members_find_the_comment_and_nothing_of_the_post(outliving, member, signed_in, client):
    url, own = outliving.get_absolute_url(), signed_in(member)
    assert "regret" not in url
    edit = f"/g/lab/comments/{outliving.pk}/edit/"
    for page in (url, "/g/lab/search/?q=alpacas", "/g/lab/drafts/", edit):
        text = own.get(page).text
        assert "hum." in text
        assert "regret" not in text.lower()
        assert url in text or page == edit
    assert client.get(url).url.startswith("/sign-in/")
    assert "hum." not in client.get("/g/lab/search/?q=alpacas").text


def test_its_author_can_edit_delete_and_restore_it(outliving, member, signed_in, tab):
    own, url = signed_in(member), f"/g/lab/comments/{outliving.pk}"
    assert "Llamas" in own.get(tab(f"{url}/edit/").send(text="Llamas too.").url).text
    assert own.post(f"{url}/delete/", follow=True).status_code == 200
    assert own.get(outliving.get_absolute_url()).status_code == 404
    assert "Llamas" in own.post(f"{url}/restore/", follow=True).text


def test_it_is_in_the_export_and_in_its_authors_download(outliving, member, signed_in):
    entries = exported(member.group)
    own = entries_of(io.BytesIO(signed_in(member).get("/account/writing/").getvalue()))
    for zipped in (entries, own):
        assert b"Alpacas hum." in b"".join(zipped.values())
        assert b"regret" not in b"".join(zipped.values()).lower()
    assert b"Alpacas hum." in entries["pages/post-1.html"]
    assert b"pages/post-1.html" in entries["index.html"]

    moved = imported(entries)
    assert "Alpacas" in signed_in(member).get(moved.comments.get().get_absolute_url()).text
    assert [post.kind for post in moved.posts.published()] == ["summary"]


def test_mail_that_was_waiting_does_not_name_the_post(member, leader, peer, post, deliver):
    actions.add_comment(actor=member, on=post, text="Ask @Lee.")
    actions.delete_writing(actor=peer, writing=post)
    [mail] = [each for each in deliver() if each.to == [leader.email]]
    assert "regret" not in f"{mail.subject} {mail.body}".lower()


def test_post_first_still_holds_the_comments_back(group, peer, post, comment, signed_in):
    group.post_first = True
    group.save()
    actions.delete_writing(actor=peer, writing=post)
    held_back = signed_in(cast.make_member(group, "Hal Held"))
    assert held_back.get(comment.get_absolute_url()).status_code == 404
    assert "hum." not in held_back.get("/g/lab/search/?q=alpacas").text


def test_the_emptied_post_has_no_words_and_goes_with_its_last_comment(
    member, peer, post, comment, empty_trash, signed_in
):
    post.revisions.create(text="Regret", written_at=timezone.now())
    deleted = signed_in(peer).post(f"/g/lab/posts/{post.pk}/delete/", follow=True)
    assert "its comments" in deleted.text
    empty_trash()
    assert "regret" not in whole_database().lower()
    assert signed_in(peer).post(f"/g/lab/posts/{post.pk}/restore/").status_code == 404
    actions.delete_writing(actor=member, writing=comment)
    tidy()
    assert Post.objects.contains(post)
    empty_trash()
    assert not Post.objects.contains(post)


def test_deleting_the_account_of_the_posts_author_leaves_it(outliving, peer, member, signed_in):
    delete_account(user=peer.user, remove_writing=True)
    assert "Alpacas" in signed_in(member).get(outliving.get_absolute_url()).text
    assert "regret" not in whole_database().lower()


def test_a_draft_comment_can_be_read_and_no_link_to_it_is_dead(
    tab, member, peer, post, empty_trash, signed_in
):
    url = f"/g/lab/posts/{post.pk}/comments/"
    tab(url).autosave(text="Half a thought")
    actions.delete_writing(actor=peer, writing=post)
    old_link = f"{url}?draft={member.drafts.get().pk}"
    assert "Half a thought" in signed_in(member).get(old_link, follow=True).text
    for wait in (tidy, empty_trash):
        wait()
        page = signed_in(member).get("/g/lab/drafts/").text
        entry = BeautifulSoup(page, "html.parser").select_one(".entry")
        assert "Half a thought" in entry.text
        assert "Regret" not in page
        assert entry.select("a") == []


@pytest.mark.parametrize("button", ["mark", "pin"])
def test_a_button_on_a_deleted_post_says_so(signed_in, admin, peer, post, empty_trash, button):
    actions.delete_writing(actor=peer, writing=post)
    for _in_the_trash_then_gone in range(2):
        page = signed_in(admin).post(f"/g/lab/posts/{post.pk}/{button}/", follow=True)
        assert "That post has been deleted" in page.text
        assert not admin.marks.exists()
        assert not Post.objects.filter(is_pinned=True).exists()
        empty_trash()
