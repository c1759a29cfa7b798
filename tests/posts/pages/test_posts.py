from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from posts.actions import change_post, delete_writing, pin_post, publish_post
from readinggroup.groups.models import Privacy
from tests import cast

STREAM = "/g/lab/posts/"


def test_the_stream_has_ten_whole_posts_newest_first(member, signed_in):
    for age in range(12):
        when = timezone.now() - timedelta(days=age)
        cast.make_post(member, f"Aged {age} days.", published_at=when)
    first, second = (signed_in(member).get(STREAM, {"page": n}).text for n in (1, 2))
    assert first.count("<article") == 10
    assert first.index("Aged 0 days") < first.index("Aged 9 days")
    assert second.count("<article") == 2


@pytest.mark.parametrize("page", ["0", "-1", "x", "9" * 5000, ""])
def test_an_odd_page_number_is_no_error(member, signed_in, page):
    assert signed_in(member).get(STREAM, {"page": page}).status_code == 200


def test_a_cached_card_follows_every_change(member, peer, signed_in):
    client = signed_in(peer)
    post = publish_post(actor=member, kind="note", title="Title", text="First wording.")
    assertContains(client.get(STREAM), "First wording.")

    change_post(actor=member, post=post, text="Second.", title="Title", takeaway="", paper=None)
    cast.make_comment(peer, post)
    member.name = "Mia Married"
    member.save()
    page = client.get(STREAM)
    for words in "Second.", "1 comment", "Mia Married":
        assertContains(page, words)

    delete_writing(actor=member, writing=post)
    assertNotContains(client.get(STREAM), "Second.")


def test_outsiders_count_only_public_comments(group, member, signed_in, client):
    group.privacy = Privacy.PUBLIC
    group.save()
    post = cast.make_post(member)
    cast.make_comment(member, post)
    cast.make_comment(member, post, audience="group")
    assertContains(signed_in(member).get(STREAM), "2 comments")
    assertContains(client.get(STREAM), "1 comment")


def test_an_address_outlives_a_change_of_title(member, signed_in):
    post = cast.make_post(member, title="On Sheep")
    assert post.get_absolute_url() == f"{STREAM}{post.pk}-on-sheep/"
    for label in "", "-an-old-title":
        assertContains(signed_in(member).get(f"{STREAM}{post.pk}{label}/"), "On Sheep")


def test_months_are_the_groups_own(member, signed_in):
    cast.make_post(member, "New Year’s Eve.", published_at=datetime(2026, 1, 1, 2, tzinfo=UTC))
    client = signed_in(member)
    assertContains(client.get("/g/lab/browse/"), "/g/lab/browse/2025/12/")
    assertContains(client.get("/g/lab/browse/2025/12/"), "New Year’s Eve.")
    assertNotContains(client.get("/g/lab/browse/2026/1/"), "New Year’s Eve.")
    assert client.get("/g/lab/browse/2026/13/").status_code == 404


def test_the_archive_counts_by_month_tag_and_person(group, member, peer, signed_in):
    tag = group.tags.create(name="Sheep", slug="sheep")
    times = ["2026-02-01 02:00", "2024-06-09 12:00:00.25", "2026-01-05 12:00", "2026-02-01 12:00"]
    for author, text in zip([member, member, member, peer], times, strict=True):
        cast.make_post(author, published_at=datetime.fromisoformat(f"{text}Z")).tags.add(tag)
    cast.make_post(peer, deleted_at=timezone.now()).tags.add(tag)
    shown = signed_in(member).get("/g/lab/browse/").context
    assert shown["years"] == [
        (2026, [(date(2026, 2, 1), 1), (date(2026, 1, 1), 2)]),
        (2024, [(date(2024, 6, 1), 1)]),
    ]
    assert shown["tags"] == [(tag, 4)]
    assert dict(shown["authors"]) == {member: 3, peer: 1}


def test_tags_and_people_are_as_private_as_their_posts(group, member, signed_in, client):
    publish_post(actor=member, kind="note", title="Plan", text="Ours.", tags=["Secret Plan"])
    group.privacy = Privacy.PUBLIC
    group.save()
    assertContains(signed_in(member).get("/g/lab/tags/secret-plan/"), "Ours.")
    assert client.get("/g/lab/tags/secret-plan/").status_code == 302
    assert client.get(member.get_absolute_url()).status_code == 302
    page = client.get("/g/lab/browse/")
    assertNotContains(page, "Secret")
    assertNotContains(page, "Mia")


def test_a_tag_that_no_database_could_hold_is_not_found(member, signed_in):
    assert signed_in(member).get("/g/lab/tags/a%00b/").status_code == 404


def test_a_pinned_note_is_listed_on_both_front_pages(admin, reading, signed_in):
    pin_post(actor=admin, post=cast.make_post(admin, title="House rules"))
    for path in "/g/lab/", STREAM:
        assert [post.title for post in signed_in(admin).get(path).context["pinned"]] == [
            "House rules"
        ]


def test_a_persons_page_has_their_posts_and_the_readings_they_led(
    leader, member, reading, signed_in
):
    cast.make_post(leader, "Mine.")
    cast.make_post(member, "Not mine.")
    page = signed_in(member).get(leader.get_absolute_url())
    assertContains(page, "Mine.")
    assertContains(page, "Counting Sheep")
    assertNotContains(page, "Not mine.")


def test_a_public_post_has_a_link_preview(group, member, client):
    group.privacy = Privacy.PUBLIC
    group.save()
    page = client.get(cast.make_post(member, 'A "fine" $k^3$.', title="Cubes").get_absolute_url())
    assertContains(page, '<meta property="og:title" content="Cubes">')
    assertContains(page, 'content="A &quot;fine&quot; $k^3$."')


def test_the_api_gives_a_post_to_members_alone(member, outsider, api):
    post = cast.make_post(member, "Some *words*.")
    reply = api(member, "GET", f"posts/{post.pk}").json()
    assert (reply["id"], reply["text"], reply["html"]) == (post.pk, "Some *words*.", post.html)
    assert reply["url"] == f"http://testserver{post.get_absolute_url()}"
    assert api(outsider, "GET", f"posts/{post.pk}").status_code == 404
