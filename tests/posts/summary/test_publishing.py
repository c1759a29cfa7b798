from copy import copy

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone

from posts.models import Post
from posts.summary import actions, published
from posts.summary.draft import Draft
from posts.summary.models import Part, Quote
from readinggroup.groups.viewer import Viewer
from tests import cast
from tests.readinggroup.groups.notifications.test_chat import channel  # noqa: F401

from .conftest import NAPS


@pytest.fixture
def publish(reading, leader):
    return lambda **options: actions.publish_summary(actor=leader, reading=reading, **options)


def test_each_quote_is_credited_and_linked_with_its_maths(naps, publish, shown_to, peer):
    post = publish()
    summary = shown_to(peer)
    assert f'<a href="{naps.get_absolute_url()}"><bdi>Mia Member</bdi></a>' in summary
    assert '<span class="math">x_{t}</span>' in summary
    assert (
        f"Would goats behave alike? — [Mia Member](http://testserver{naps.get_absolute_url()})"
        in summary
    )
    assert post.text == post.html == ""


def test_publishing_twice_makes_one_post(reading, naps, publish):
    assert publish() == publish()
    assert reading.posts.filter(kind="summary").count() == 1


def test_an_empty_summary_is_refused_until_the_leader_adds_words(publish, reword):
    with pytest.raises(ValidationError, match="nothing to publish"):
        publish()
    reword("opening", "A quiet week.")
    assert publish().text == "A quiet week."


def test_it_changes_only_when_the_leader_says_so(reading, leader, peer, naps, publish, shown_to):
    publish()
    before = shown_to(peer)
    assert Draft(reading, leader).is_published_as_it_stands
    cast.make_post(peer, "The paper counts the owls.", reading=reading, paper="Owls at Noon")
    Post.objects.filter(pk=naps.pk).update(text="The paper is about something else.")
    assert shown_to(peer) == before
    assert not Draft(reading, leader).is_published_as_it_stands
    publish()
    assert "counts the owls" in shown_to(peer)


def test_a_dropped_part_is_left_out_until_put_back(reading, leader, naps, publish, shown_to):
    for is_dropped in (True, False):
        key = f"question-{naps.pk}"
        actions.drop_part(actor=leader, reading=reading, key=key, is_dropped=is_dropped)
        publish()
        assert ("goats" in shown_to(leader)) != is_dropped


def test_missing_write_ups_are_named_only_on_request_and_never_in_public(
    reading, group, peer, naps, publish, shown_to
):
    group.privacy = "public"
    cast.make_claim(reading, peer, NAPS)
    cast.make_member(group, "Quinn Quiet")
    publish()
    assert "Pat" not in shown_to(peer)
    publish(name_awaited=True)
    assert "hearing from Pat Peer" in shown_to(peer)
    assert "Quinn" not in shown_to(peer)
    assert "Pat" not in shown_to(None)


def test_a_deleted_post_takes_its_parts_along_even_reworded(naps, publish, reword, shown_to, peer):
    reword(f"paper-{naps.paper_id}", "Mia says that birds rehearse.")
    publish()
    Post.objects.filter(pk=naps.pk).update(deleted_at=timezone.now())
    assert "Mia" not in shown_to(peer)
    Post.objects.filter(pk=naps.pk).update(deleted_at=None)
    assert "birds rehearse" in shown_to(peer)
    naps.delete()
    assert not Quote.objects.exists()
    assert "birds rehearse" not in shown_to(peer)


def test_post_first_holds_quotes_back_until_one_has_written(
    reading, group, peer, naps, publish, shown_to
):
    group.post_first = True
    publish()
    assert "songbirds" not in shown_to(peer)
    cast.make_post(peer, reading=reading)
    assert "songbirds" in shown_to(peer)


def test_the_public_sees_only_parts_drawn_from_public_posts(client, group, leader, member, peer):
    group.privacy = "public"
    group.save()
    reading = cast.make_reading(group, leader=leader)
    cast.make_post(member, "The paper counts the owls.", reading=reading, paper="Owls at Noon")
    cast.make_post(
        peer, "The paper is our secret.", reading=reading, paper="Secret", audience="group"
    )
    actions.publish_summary(actor=leader, reading=reading)

    page = client.get(reverse("summary:markdown", args=[group.slug, reading.pk])).text

    assert "counts the owls" in page
    assert "1 person wrote" in page
    assert "secret" not in page.lower()


def test_names_and_titles_stay_text(reading, group, publish, shown_to, peer):
    author = cast.make_member(group, "<b>Bo</b> [x](y)")
    cast.make_post(author, "The paper counts the owls.", reading=reading, paper="<i>Owls</i> *1*")
    publish()
    summary = shown_to(peer)
    assert "<b>Bo" not in summary
    assert "<i>" not in summary
    assert r"\[x\](y)" in summary


def test_corrected_names_and_citations_show_at_once(reading, member, naps, publish, shown_to):
    publish()
    for row, field, value in [
        (member, "name", "Mia Renamed"),
        (naps.paper, "title", "Naps, Corrected"),
        (naps.paper, "venue", "Neuron"),
        (naps.paper, "year", 1999),
        (naps.paper, "authors", ["Moreau"]),
        (reading.papers[0], "title", "Counting Goats"),
    ]:
        words = value[0] if field == "authors" else str(value)
        assert words not in shown_to(member)
        setattr(row, field, value)
        row.save()
        assert words in shown_to(member)


def test_one_hidden_source_hides_a_shared_part_and_no_other(
    reading, member, peer, naps, publish, shown_to
):
    other = cast.make_post(peer, "They find that dreams help.", reading=reading, paper=NAPS)
    publish()
    assert "dreams help" in shown_to(member)
    Post.objects.filter(pk=other.pk).update(deleted_at=timezone.now())
    assert "dreams help" not in shown_to(member)
    assert "goats" in shown_to(member)


def test_a_summary_seen_before_costs_two_queries(
    group, peer, naps, publish, django_assert_num_queries
):
    post = publish()
    published.fill_in_summaries([copy(post)], Viewer(group, peer))
    with django_assert_num_queries(2):
        published.fill_in_summaries([post], Viewer(group, peer))


def test_a_summarys_card_is_shared_only_by_viewers_who_see_the_same_parts(
    group, member, peer, naps, publish, signed_in, django_assert_max_num_queries
):
    group.post_first = True
    group.save()
    publish()
    writer, latecomer, stream = signed_in(member), signed_in(peer), f"/g/{group.slug}/posts/"
    assert writer.get(stream).text.count("songbirds") == 2
    assert "songbirds" not in latecomer.get(stream).text
    with django_assert_max_num_queries(7):
        assert writer.get(stream).text.count("songbirds") == 2

    Post.objects.filter(pk=naps.pk).update(deleted_at=timezone.now())
    assert "songbirds" not in writer.get(stream).text


def test_deleting_the_group_takes_its_summaries_along(group, naps, publish, reword):
    reword(f"paper-{naps.paper_id}", "Birds rehearse.")
    publish()
    group.delete()
    assert not Part.objects.exists()


def test_the_chat_gets_one_link_to_the_summary(naps, group, publish, deliver, channel):  # noqa: F811
    group.chat_webhook = channel.url
    group.save()
    post = publish()
    publish()
    deliver()
    [message] = channel.posts
    assert post.get_absolute_url() in message["text"]
    assert "Mia" not in message["text"]
