import re

import pytest
from django.http import Http404

from posts import actions
from posts.models import Comment, Post
from posts.threads import LATEST, thread_html
from readinggroup.groups.viewer import Viewer
from tests import cast


@pytest.fixture
def post(peer):
    return cast.make_post(peer, title="On sheep")


def thread(on, viewer):
    return thread_html(on, viewer, reply_url="/reply/" if viewer.member else "", whole=False)


def test_a_double_click_comments_once(tab, reading):
    editor = tab(f"/g/lab/readings/{reading.pk}/comments/")
    assert editor.send(text="Is $k$ fixed?").url == editor.send().url
    assert 'class="math"' in reading.comments.get().html


def test_replies_stay_one_level_deep(tab, member, post):
    first = cast.make_comment(member, post)
    reply = cast.make_comment(member, post, parent=first)
    tab(f"/g/lab/posts/{post.pk}/comments/?parent={reply.pk}").send(text="Deeper")
    assert Comment.objects.get(text="Deeper").parent == first


def test_a_reply_cannot_cross_to_another_post(member, post):
    elsewhere = cast.make_comment(member, cast.make_post(member))
    with pytest.raises(Http404):
        actions.add_comment(actor=member, on=post, text="Hi", parent=elsewhere)


def test_a_stale_tab_cannot_overwrite_a_comment(tab, member, post):
    comment = cast.make_comment(member, post)
    fresh, stale = (tab(f"/g/lab/comments/{comment.pk}/edit/") for _ in range(2))
    fresh.send(text="Better")
    assert stale.send(text="Stub").status_code == 409
    assert Comment.objects.get().text == "Better"


def test_the_cached_thread_follows_edits_and_deletions(member, peer, post):
    viewer = Viewer.of(member)
    comment = actions.add_comment(actor=member, on=post, text="First words")
    actions.add_comment(actor=peer, on=post, text="An answer", parent=comment)
    assert "First words" in thread(post, viewer)
    comment = actions.change_comment(actor=member, comment=comment, text="Second words")
    assert "Second words" in thread(post, viewer)
    actions.delete_writing(actor=member, writing=comment)
    assert "words" not in thread(post, viewer)
    assert "An answer" in thread(post, viewer)


def test_each_viewer_gets_their_own_buttons(member, peer, admin, post, django_assert_num_queries):
    cast.make_comment(member, post)
    for viewer, buttons in [(member, {"Edit", "Delete"}), (peer, set()), (admin, {"Remove"})]:
        html = thread(post, Viewer.of(viewer))
        assert {word for word in ("Edit", "Delete", "Remove") if word in html} == buttons
    with django_assert_num_queries(1):
        thread(post, Viewer.of(member))


def test_what_was_said_in_private_stays_so_when_its_post_opens_up(group, member, post):
    group.privacy = "public"
    actions.add_comment(actor=member, on=post, text="Between us")
    Post.objects.update(audience="public")
    assert "Between us" in thread(post, Viewer.of(member))
    assert thread(post, Viewer(group)) == ""


def test_those_answered_or_mentioned_get_one_mail_each(member, peer, leader, admin, post, deliver):
    parent = cast.make_comment(leader, post)
    text = "@Ada Admin, @Pat, @Mia: it takes $k^3$ <b>steps</b>"
    actions.add_comment(actor=member, on=post, text=text, parent=parent)
    mails = {mail.to[0]: mail for mail in deliver()}
    assert {address: mail.subject for address, mail in mails.items()} == {
        admin.email: "Mia Member mentioned you: On sheep",
        peer.email: "Mia Member mentioned you: On sheep",
        leader.email: "Mia Member replied: On sheep",
    }
    for body in (mails[leader.email].body, mails[leader.email].alternatives[0].content):
        assert body.count("k^3") == 1
    assert "<b>steps" not in mails[leader.email].alternatives[0].content


def test_edits_mail_only_those_newly_mentioned(member, peer, admin, deliver):
    post = actions.publish_post(actor=member, kind="note", text="@Pat")
    assert len(deliver()) == 1
    for text in ["@Pat 1", "@Pat 2", "Nobody", "@Pat 3", "@Pat and @Ada"]:
        post = actions.change_post(
            actor=member, post=post, text=text, title="", takeaway="", paper=None
        )
    assert [mail.to for mail in deliver()] == [[admin.email]]


def test_no_mail_quotes_what_its_reader_may_not_see(group, member, peer, post, reading, deliver):
    group.post_first = True
    group.save()
    actions.publish_post(actor=member, kind="commentary", reading=reading, text="@Pat: spoiler")
    regretted = actions.add_comment(actor=member, on=post, text="Rude")
    actions.delete_writing(actor=member, writing=regretted)
    assert deliver() == []


def test_words_added_while_the_group_is_private_stay_so(member):
    post = cast.make_post(member, audience="public")
    comment = cast.make_comment(member, post, audience="public")
    actions.change_comment(actor=member, comment=comment, text="Between us")
    actions.change_post(actor=member, post=post, text="Us too", title="", takeaway="", paper=None)
    assert (Post.objects.get().audience, Comment.objects.get().audience) == ("group", "group")


def test_every_link_to_an_early_comment_leads_to_it(tab, signed_in, api, member, post, deliver):
    first = actions.add_comment(actor=member, on=post, text="Early bird")
    client = signed_in(member)
    links = [
        re.search(r"http\S+#comment-\d+", deliver()[0].body)[0],
        api(member, "GET", "groups/lab/search", q="bird").json()["items"][0]["url"],
        re.search(r'href="(\S+#comment-\d+)"', client.get(post.get_absolute_url()).text)[1],
    ]
    for _ in range(LATEST):
        cast.make_comment(post.author, post)
    links.append(tab(f"/g/lab/comments/{first.pk}/edit/").send(text="Early worm").url)
    assert "Early worm" not in client.get(post.get_absolute_url()).text
    for link in links:
        assert link.endswith(f"#comment-{first.pk}")
        assert "Early worm" in client.get(link).text


def test_a_new_comment_lands_among_the_latest_and_not_on_the_whole_thread(member, signed_in):
    post = cast.make_post(member)
    reply = signed_in(member).post(f"/g/lab/posts/{post.pk}/comments/", {"text": "Quite."})
    assert reply.url == f"{post.get_absolute_url()}#comment-{post.comments.get().pk}"


def test_a_reply_lands_under_its_parent_however_old(member, signed_in):
    post, client = cast.make_post(member), signed_in(member)
    first = cast.make_comment(member, post, "Early bird")
    for _ in range(LATEST):
        cast.make_comment(member, post)
    sent = {"text": "Quite.", "parent": first.pk}
    assert "Early bird" in client.post(f"/g/lab/posts/{post.pk}/comments/", sent, follow=True).text
