from datetime import timedelta

import pytest
from django.utils import timezone

from posts.actions import publish_post
from posts.models import Post
from posts.progress import tasks
from posts.progress.models import Circulated
from readinggroup.groups.models import Group, Member
from tests import cast

from .conftest import recipients

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def eager(group):
    return cast.make_member(group, "Eve Eager", post_mail="at_once")


def test_each_member_hears_of_a_post_as_they_chose(group, member, peer, eager, sweep):
    cast.make_member(group, "Ned Never", post_mail="never")
    publish_post(actor=member, kind="note", title="On sheep", text="They flock.")
    [mail] = sweep()
    assert (mail.to, mail.subject) == ([eager.email], "On sheep")
    assert sweep(timezone.now() + 19 * HOUR) == []
    [digest] = sweep(timezone.now() + HOUR)
    assert (digest.to, digest.subject) == ([peer.email], "1 new post")
    assert sweep(timezone.now() + DAY) == []


def test_a_post_is_in_one_digest_and_not_in_its_authors(member, peer, sweep):
    digests = []
    for hour in range(50):
        if hour in (0, 18, 19):
            cast.make_post(member, f"Written at hour {hour}.")
        digests += sweep(timezone.now() + HOUR)
    assert recipients(digests) == ["pat", "pat"]
    assert [mail.subject for mail in digests] == ["2 new posts", "1 new post"]
    assert "hour 19" in digests[1].body


def test_editing_a_post_five_times_sends_no_more(member, eager, sweep):
    post = cast.make_post(member)
    assert len(sweep()) == 1
    for version in range(2, 7):
        Post.objects.filter(pk=post.pk).update(version=version, edited_at=timezone.now())
        assert sweep(timezone.now() + HOUR) == []


def test_imported_posts_and_drafts_cause_no_mail(member, peer, eager, sweep):
    cast.make_post(member, "Imported.", import_key="blog-1")
    cast.make_post(member, "Drafted.", published_at=None)
    assert sweep() == []
    cast.make_post(eager, "Fresh.")
    digests = sweep() + sweep(timezone.now() + DAY)
    assert {mail.subject for mail in digests} == {"1 new post"}


def test_a_post_deleted_before_the_digest_is_not_mailed(member, peer, sweep):
    cast.make_post(member)
    sweep()
    Post.objects.update(deleted_at=timezone.now())
    assert sweep(timezone.now() + DAY) == []


def test_choosing_never_stops_a_digest_that_is_already_queued(member, peer, sweep):
    cast.make_post(member)
    sweep()
    Member.objects.update(post_mail="never")
    assert sweep(timezone.now() + DAY) == []


def test_mail_holds_back_commentaries_until_the_reader_has_posted(
    reading, member, peer, eager, sweep
):
    Group.objects.update(post_first=True)
    cast.make_post(member, reading=reading)
    assert sweep() == []
    assert recipients(sweep(timezone.now() + DAY)) == ["lee"]


def test_a_post_reads_well_away_from_the_site(member, eager, sweep):
    cast.make_post(member, "See [this](/g/lab/), $a<b$ and ![a plot](/g/lab/files/1/plot.png).")
    html = sweep()[0].alternatives[0].content
    assert 'href="http://testserver/g/lab/"' in html
    assert "$a&lt;b$" in html
    assert "a plot" in html
    assert "<img" not in html


def test_tidying_brings_no_repeat(member, eager, sweep):
    cast.make_post(member)
    sweep()
    sweep(timezone.now() + 3 * DAY)
    tasks.tidy()
    assert (Circulated.objects.count(), sweep()) == (0, [])


@pytest.mark.parametrize("choices", [("at_once", "daily"), ("daily", "at_once")])
def test_changing_between_at_once_and_daily_mails_each_post_once(member, peer, sweep, choices):
    mails = []
    for choice, title in zip(choices, ["On sheep", "On goats"], strict=True):
        Member.objects.filter(pk=peer.pk).update(post_mail=choice)
        publish_post(actor=member, kind="note", title=title, text="They flock.")
        mails += sweep()
    mails += sweep(timezone.now() + DAY)
    titles = [title for mail in mails for title in ("On sheep", "On goats") if title in mail.body]
    assert sorted(titles) == ["On goats", "On sheep"]
