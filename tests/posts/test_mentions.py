from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.conf import settings
from django.utils import timezone

from posts import actions
from posts.archive.leaving.actions import delete_account
from posts.models import Comment, Post
from posts.summary.actions import publish_summary, reword_part
from posts.summary.draft import Draft, fingerprint_of
from posts.tasks import mention_due, tidy
from readinggroup.accounts.actions import prove_address
from readinggroup.groups.actions import change_group
from readinggroup.groups.models import Member
from readinggroup.outbox.actions import clear_out
from readings.absences.actions import skip_reading
from tests import cast

from .archive.moving.term import exported, imported, whole_database
from .racing import at_once


def note(author, text):
    return actions.publish_post(actor=author, kind="note", text=text)


def edit(post, text):
    words = {"text": text, "title": "", "takeaway": "", "paper": None}
    return actions.change_post(actor=post.author, post=Post.objects.get(pk=post.pk), **words)


def links(html):
    return {a.text: a["href"] for a in BeautifulSoup(html, "html.parser").select("a.mention")}


def page_of(member):
    return f"/g/{member.group.slug}/people/{member.pk}/"


def join(group, name, address):
    return cast.make_member(group, name, user=cast.make_user(name, email=f"{address}@example.org"))


@pytest.fixture
def mailed(deliver):
    """Who gets mail once the sweeps have run."""

    def sweep():
        mails = deliver()
        mention_due()
        return [mail.to[0] for mail in mails + deliver()]

    return sweep


@pytest.fixture
def dans(group):
    return join(group, "Dan Fox", "fox"), join(group, "Dan Ito", "ito")


def test_a_mention_is_a_link_in_posts_comments_summaries_and_previews(
    signed_in, tab, leader, member, peer, reading, mailed
):
    client, text = signed_in(member), "Ask @Pat."
    seen = fingerprint_of(Draft(reading, leader).part("opening"))
    reword_part(actor=leader, reading=reading, key="opening", text=text, seen=seen)
    comment = actions.add_comment(actor=leader, on=reading, text=text)
    texts = [note(leader, text), comment, publish_summary(actor=leader, reading=reading)]
    for page in [
        *(client.get(each.get_absolute_url()) for each in texts),
        client.get("/g/lab/posts/"),
        client.post("/g/lab/write/preview/", {"text": text}),
        tab().send(text=text, do="preview"),
    ]:
        assert links(page.text) == {"@Pat": page_of(peer)}
    assert "Pat Peer" in client.get(page_of(peer)).text
    assert mailed() == [peer.email] * 3


def test_a_stranger_who_shares_a_first_name_reaches_nobody(group, member, mailed):
    join(group, "Eve Ray", "eve")
    assert links(note(member, "As @Eve Sedgwick wrote.").html) == {}
    assert mailed() == []


def test_the_writer_is_told_of_an_unclear_name_and_can_pick(signed_in, member, peer, dans, mailed):
    own, post = signed_in(member), note(member, "Ask @Dan.")
    comment = actions.add_comment(actor=peer, on=post, text="Yes, @Dan.")
    for reader, count in ((member, 1), (peer, 1), (dans[0], 0)):
        page = signed_in(reader).get(comment.get_absolute_url()).text
        assert (page.count("is no mention"), links(page)) == (count, {})
    preview = BeautifulSoup(
        own.post("/g/lab/write/preview/", {"text": post.text}).text, "html.parser"
    )
    assert [each.text for each in preview.select(".notice a")] == ["@Dan Fox", "@Dan Ito"]
    assert mailed() == [member.email]
    edit(post, "Ask @Dan Ito.")
    assert mailed() == [dans[1].email]


def test_members_with_the_same_name_are_told_apart(signed_in, group, member, mailed):
    first, second = join(group, "Dan Fox", "one"), join(group, "Dan Fox", "two")
    cast.make_post(first, title="On goats")
    assert signed_in(member).get("/g/lab/write/names/").json() == {
        "names": ["Dan Fox#1", "Dan Fox#2"],
        "hints": {"Dan Fox#1": "Wrote “On goats”", "Dan Fox#2": "No posts yet"},
    }
    assert links(note(member, "@Dan Fox, @Dan Fox#2").html) == {"@Dan Fox#2": page_of(second)}
    assert mailed() == [second.email]


def test_an_imported_author_is_no_namesake(group, member, peer):
    group.members.create(name=peer.name)
    assert links(note(member, "@Pat").html) == {"@Pat": page_of(peer)}


def test_no_change_of_roster_changes_whom_a_text_means(group, member, peer, dans, mailed):
    post = note(member, "@Pat Peer, @Dan and @Zoe.")
    assert mailed() == [peer.email]
    Member.objects.filter(pk=peer.pk).update(name="Pat Married")
    Member.objects.filter(pk=dans[0].pk).update(removed_at=timezone.now())
    join(group, "Pat Peer", "namesake")
    join(group, "Zoe Ng", "zoe")
    Post.objects.update(renderer_version=0, html="")
    tidy()
    assert links(Post.objects.get().html) == {"@Pat Peer": page_of(peer)}
    assert links(edit(post, "Yes: @Pat Peer and @Dan.").html) == {"@Pat Peer": page_of(peer)}
    assert mailed() == []


def test_an_edit_of_an_imported_post_mails_only_the_names_that_it_adds(member, peer, admin, mailed):
    post = cast.make_post(member, "@Pat Peer said teh thing.", import_key="old")
    edit(post, "@Pat Peer said the thing, and so did @Ada.")
    assert mailed() == [admin.email]


@pytest.mark.parametrize("kind", ["posts", "comments"])
def test_the_preview_of_an_edit_keeps_whom_a_name_meant(tab, group, member, peer, kind):
    writing = note(member, "Thanks, @Pat.")
    if kind == "comments":
        writing = actions.add_comment(actor=member, on=note(peer, "Hi"), text=writing.text)
    join(group, "Pat Other", "other")
    page = tab(f"/g/lab/{kind}/{writing.pk}/edit/")
    for preview in (
        page.client.post("/g/lab/write/preview/", page.fields),
        page.send(do="preview"),
    ):
        assert links(preview.text) == {"@Pat": page_of(peer)}


def test_a_mention_that_is_taken_out_and_put_back_mails_once(member, peer, mailed, time_machine):
    post = note(member, "@Pat")
    edit(post, "Nobody")
    assert mailed() == []
    edit(post, "@Pat")
    assert mailed() == [peer.email]
    edit(post, "Nobody")
    time_machine.move_to(timezone.now() + timedelta(days=30))
    clear_out()
    edit(post, "@Pat Peer")
    assert mailed() == []


@pytest.mark.parametrize("kind", ["post", "comment"])
@pytest.mark.parametrize("way_in", ["posts", "skips", "meeting", "setting"])
def test_someone_held_back_is_mailed_once_they_may_read(
    admin, member, peer, reading, mailed, time_machine, kind, way_in
):
    change_group(actor=admin, post_first=True)
    text = "@Pat, see?"
    post = actions.publish_post(
        actor=member, kind="commentary", reading=reading, text=text if kind == "post" else "Hi"
    )
    if kind == "comment":
        actions.add_comment(actor=member, on=post, text=text)
    assert mailed() == mailed() == []
    match way_in:
        case "posts":
            actions.publish_post(actor=peer, kind="commentary", reading=reading, text="Mine")
        case "skips":
            skip_reading(actor=peer, reading=reading)
        case "meeting":
            time_machine.move_to(reading.meets_at + timedelta(seconds=1))
        case "setting":
            change_group(actor=admin, post_first=False)
    assert mailed() == [peer.email]
    assert mailed() == []


def test_a_restored_text_mails_those_who_missed_it_and_nobody_again(member, peer, mailed):
    post = note(member, "@Pat")
    for expected in ([peer.email], []):
        actions.delete_writing(actor=member, writing=post)
        assert mailed() == []
        actions.restore_writing(actor=member, writing=post)
        assert mailed() == expected


def test_someone_invited_is_mailed_when_they_have_joined(signed_in, group, member, mailed):
    ivy = group.members.create(name="Ivy New", email="ivy@example.org", invited_at=timezone.now())
    note(member, "Welcome, @Ivy.")
    assert mailed() == []
    signed_in(prove_address(ivy.email)).get("/g/lab/")
    assert mailed() == [ivy.email]


def test_sweeps_at_the_same_moment_mail_once(transactional_db, member, peer, deliver):
    post = note(member, "@Pat")
    actions.delete_writing(actor=member, writing=post)
    deliver()
    actions.restore_writing(actor=member, writing=post)
    at_once(mention_due)
    assert len(deliver()) == 1


def test_the_sweep_is_scheduled_and_idles_on_one_query(db, django_assert_num_queries):
    assert mention_due.name in settings.CELERY_BEAT_SCHEDULE
    with django_assert_num_queries(1):
        mention_due()


def test_only_fifty_are_mailed(group, member, mailed):
    crowd = [join(group, f"Hand{number} Old", number) for number in range(52)]
    assert len(links(note(member, ", ".join(f"@{each.name}" for each in crowd)).html)) == 52
    assert len(mailed()) == 50


def test_an_outsider_sees_only_what_was_typed(
    client, signed_in, api, admin, member, peer, outsider, dans
):
    change_group(actor=admin, privacy="public")
    text = "Ask @Pat, @Dan or @Nobody."
    post = note(member, text)
    actions.add_comment(actor=member, on=post, text=text)
    for url in (post.get_absolute_url(), "/g/lab/posts/", "/g/lab/feed/"):
        assert page_of(peer) in signed_in(admin).get(url).text
        for visitor in (client, signed_in(outsider)):
            page = visitor.get(url).text
            assert page.count("@Pat") == page.count(text) > 0
    assert api(outsider, "GET", f"posts/{post.pk}").json()["html"] == f"<p>{text}</p>"
    assert page_of(peer) in api(admin, "GET", f"posts/{post.pk}").json()["html"]


def test_a_members_feed_and_the_mail_read_well_away_from_the_site(client, member, peer, deliver):
    note(member, "Ask @Pat.")
    assert "Ask @Pat." in deliver()[0].body
    feed = client.get(f"/g/lab/feed/{member.feed_key}/").text
    assert f"http://testserver{page_of(peer)}" in feed


def test_a_mention_follows_its_member_to_another_site(member, peer, mailed):
    actions.add_comment(actor=member, on=note(member, "@Pat"), text="@Pat Peer")
    mailed()
    Member.objects.filter(pk=peer.pk).update(name="Robin Renamed")
    moved = imported(exported(member.group))
    prove_address(peer.email)
    for model in (Post, Comment):
        html = model.objects.get(group=moved).html
        assert list(links(html).values()) == [page_of(moved.members.get(email=peer.email))]
    edit(moved.posts.get(), "Still @Pat")
    assert mailed() == []


def test_deleting_an_account_takes_its_mentions_under_any_name(admin, member, group):
    gone, stays = join(group, "Dan Maiden", "gone"), join(group, "Dan Maiden", "stays")
    note(member, "@Dan Maiden#1 and @Dan Maiden#2.")
    Member.objects.filter(pk=gone.pk).update(name="Dan Married")
    delete_account(user=gone.user, remove_writing=False)
    post = Post.objects.get()
    assert post.text == "@Former member and @Dan Maiden#2."
    assert links(post.html) == {"@Dan Maiden#2": page_of(stays)}
    assert "maiden#1" not in whole_database().lower()
