from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from posts import actions
from posts.diff import changes
from posts.models import Comment, Post, Revision
from posts.tasks import tidy
from readinggroup.search.models import Entry
from tests import cast

from .racing import at_once


@pytest.fixture
def post(member):
    post = actions.publish_post(actor=member, kind="note", text="Sheep are easy to count.")
    return actions.change_post(
        actor=member, post=post, text="Sheep are hard to count.", title="", takeaway="", paper=None
    )


def test_the_author_sees_what_changed_and_can_restore_it(signed_in, member, post):
    client, url = signed_in(member), f"/g/lab/posts/{post.pk}/history/"
    assert "Sheep are <del>easy </del><ins>hard </ins>to count." in client.get(url).text
    client.post(f"{url}{post.revisions.get().pk}/restore/")
    assert "easy" in Post.objects.get().html
    assert "easy" in Entry.objects.get().text
    assert "hard" in post.revisions.last().text


@pytest.mark.parametrize("page", ["history", "edit"])
def test_not_even_an_admin_opens_anothers_history_or_editor(signed_in, admin, post, page):
    assert signed_in(admin).get(f"/g/lab/posts/{post.pk}/{page}/").status_code == 403


@given(st.text("ab \n", max_size=40), st.text("ab \n", max_size=40))
def test_a_diff_holds_both_texts_whole(old, new):
    parts = list(changes(old, new))
    assert "".join(text for change, text in parts if change != "added") == old
    assert "".join(text for change, text in parts if change != "removed") == new


def test_deleting_can_be_undone(signed_in, member, peer, post):
    url = f"/g/lab/posts/{post.pk}"
    assert signed_in(peer).post(f"{url}/delete/").status_code == 403
    signed_in(member).post(f"{url}/delete/")
    assert not Post.objects.published().exists()
    assert not Entry.objects.exists()
    assert signed_in(peer).post(f"{url}/restore/").status_code == 404
    signed_in(member).post(f"{url}/restore/")
    assert Post.objects.published().exists()
    assert Entry.objects.exists()


def test_after_thirty_days_it_is_really_gone(member, peer, post, time_machine):
    comment = actions.add_comment(actor=peer, on=post, text="Why?")
    actions.delete_writing(actor=peer, writing=comment)
    actions.delete_writing(actor=member, writing=post)
    time_machine.move_to(timezone.now() + timedelta(days=29))
    tidy()
    assert Post.objects.exists()
    time_machine.shift(timedelta(days=2))
    tidy()
    assert [model.objects.count() for model in (Post, Revision, Comment, Entry)] == [0, 0, 0, 0]


def test_a_removed_post_is_told_of_and_only_an_admin_restores_it(
    signed_in, admin, member, post, deliver
):
    signed_in(admin).post(f"/g/lab/posts/{post.pk}/delete/")
    [mail] = deliver()
    assert (mail.to, mail.subject) == ([member.email], "An admin removed your post")
    assert "hard to count" in signed_in(member).get("/g/lab/drafts/").text
    assert signed_in(member).post(f"/g/lab/posts/{post.pk}/restore/").status_code == 403
    signed_in(admin).post(f"/g/lab/posts/{post.pk}/restore/")
    assert Post.objects.published().exists()


def test_an_admin_does_not_see_what_an_author_deleted(signed_in, admin, member, post):
    actions.delete_writing(actor=member, writing=post)
    assert "hard to count" not in signed_in(admin).get("/g/lab/drafts/").text


@pytest.mark.parametrize("kind", ["posts", "comments"])
@pytest.mark.parametrize("is_removal", [False, True], ids=["by its author", "by an admin"])
def test_deleting_or_restoring_twice_is_once(
    signed_in, admin, member, post, deliver, kind, is_removal
):
    writing = post if kind == "posts" else cast.make_comment(member, post)
    client, rows = signed_in(admin if is_removal else member), type(writing).objects
    for button in ("delete", "restore"):
        url = f"/g/lab/{kind}/{writing.pk}/{button}/"
        first, once = client.post(url, follow=True), list(rows.values())
        second = client.post(url, follow=True)
        assert (second.status_code, second.redirect_chain) == (200, first.redirect_chain)
        assert list(rows.values()) == once
        assert len(deliver()) == (is_removal and button == "delete")


def test_a_stale_click_does_not_change_who_deleted_it(signed_in, admin, member, post, deliver):
    stale = Post.objects.get()
    actions.delete_writing(actor=member, writing=post)
    actions.delete_writing(actor=admin, writing=stale)
    page = signed_in(admin).post(f"/g/lab/posts/{post.pk}/delete/", follow=True)
    assert "That is deleted." in page.text
    assert (Post.objects.get().is_removed, deliver()) == (False, [])


def test_two_removals_at_the_same_moment_send_one_mail(transactional_db, admin, post, deliver):
    at_once(lambda: actions.delete_writing(actor=admin, writing=Post.objects.get()))
    assert Post.objects.get().version == post.version + 1
    assert len(deliver()) == 1
