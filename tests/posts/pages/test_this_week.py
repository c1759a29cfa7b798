from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from posts.pages.fragments import forget_fragments
from posts.summary.actions import mark_post
from readinggroup.groups.models import Mode, Privacy
from readings.absences.actions import skip_reading
from tests import cast

HOME = "/g/lab/"
CLAIM_PROMPT = "Which related paper will you read?"


def test_an_empty_group_is_told_to_announce(admin, signed_in):
    assertContains(signed_in(admin).get(HOME), reverse("readings:announce", args=["lab"]))


def test_after_the_meeting_its_page_leads_on_to_the_next(group, admin, signed_in, time_machine):
    time_machine.move_to("2027-03-04T20:00Z")
    cast.make_reading(group, meets_at=timezone.now() - timedelta(hours=1))
    client = signed_in(admin)
    assertContains(client.get(HOME), "has not been announced")
    following = cast.make_reading(group, "Goats at Dusk", days=7)
    page = client.get(HOME)
    assertNotContains(page, "has not been announced")
    assertContains(page, f'<a href="{following.get_absolute_url()}"><bdi>Goats at Dusk')


def test_the_next_step_moves_on_as_work_is_done(member, reading, signed_in):
    client = signed_in(member)
    assertContains(client.get(HOME), CLAIM_PROMPT)

    cast.make_claim(reading, member, "Sheep Revisited")
    page = client.get(HOME)
    assertNotContains(page, CLAIM_PROMPT)
    assertContains(page, "What did you make of it?")

    cast.make_post(member, reading=reading, paper="Sheep Revisited")
    assertContains(client.get(HOME), "You are all set")


def test_the_leader_is_offered_the_summary_and_no_claim(leader, reading, signed_in):
    page = signed_in(leader).get(HOME)
    assertContains(page, "Open the draft")
    assertNotContains(page, CLAIM_PROMPT)


def test_overlapping_weeks_each_offer_their_step_by_name(group, member, reading, signed_in):
    cast.make_reading(group, "Last Week's Goats", days=-1.5)
    page = signed_in(member).get(HOME)
    assertContains(page, CLAIM_PROMPT)
    assertContains(page, "Write a reflection on <bdi>Last Week&#x27;s Goats</bdi>")


def test_readers_of_one_paper_stand_together(member, peer, admin, reading, signed_in):
    cast.make_claim(reading, member, "Sheep Revisited")
    cast.make_post(peer, reading=reading, paper="Sheep Revisited")
    page = signed_in(admin).get(HOME)
    [paper] = page.context["week"].related.papers
    assert [reader.name for reader in paper.readers] == ["Mia Member", "Pat Peer"]
    assertContains(page, "1 paper, 2 readers")


def test_buttons_belong_to_the_viewer_though_pieces_are_cached(member, peer, reading, signed_in):
    cast.make_claim(reading, member, "Sheep Revisited")
    mark_post(actor=member, post=cast.make_post(peer, reading=reading))
    own, others = signed_in(member).get(HOME), signed_in(peer).get(HOME)
    for words in "Withdraw", "Marked for the meeting":
        assertContains(own, words)
        assertNotContains(others, words)
    for words in "I’ll read this too", "Discuss this at the meeting":
        assertContains(others, words)
        assertNotContains(own, words)


def test_a_paper_read_before_says_so(group, member, peer, reading, signed_in):
    cast.make_claim(cast.make_reading(group, "Old", days=-60), peer, "Sheep Revisited")
    cast.make_claim(reading, member, "Sheep Revisited")
    assertContains(signed_in(member).get(HOME), "Also read here in")


def test_only_the_leader_is_offered_a_near_match(member, peer, leader, reading, signed_in):
    cast.make_claim(reading, member, "Credit attribution in multi-labeled corpora")
    cast.make_claim(reading, peer, "Credit attribution in multi-label corpora")
    assertContains(signed_in(leader).get(HOME), "look like the same paper")
    assertNotContains(signed_in(member).get(HOME), "look like the same paper")


def test_someone_who_skips_is_asked_for_nothing(member, reading, signed_in):
    skip_reading(actor=member, reading=reading)
    page = signed_in(member).get(HOME)
    assertContains(page, "nothing more is due from you")
    assertNotContains(page, CLAIM_PROMPT)


def test_post_first_says_why_commentaries_are_missing(group, member, peer, reading, signed_in):
    group.post_first = True
    group.save()
    cast.make_post(peer, "The twist is on page nine.", reading=reading)
    assertContains(signed_in(peer).get(HOME), "The twist")
    page = signed_in(member).get(HOME)
    assertContains(page, "everyone writes first")
    assertNotContains(page, "The twist")


def test_a_journal_club_meets_no_course_words(group, member, leader, signed_in):
    group.claim_mode = group.commentary_mode = group.reflection_mode = Mode.OFF
    group.save()
    cast.make_reading(group, leader=leader)
    for person in member, leader:
        text = signed_in(person).get(HOME).text.lower()
        assert not [w for w in ("commentar", "reflection", "related paper", "due ") if w in text]


def test_outsiders_see_a_public_schedule_without_its_call_link(group, member, client):
    group.privacy = Privacy.SCHEDULE
    group.save()
    reading = cast.make_reading(
        group, call_url="https://call.example/secret", place="Room 1, https://call.example/other"
    )
    cast.make_claim(reading, member, "Sheep Revisited")
    page = client.get(HOME)
    assertContains(page, "Counting Sheep")
    assertNotContains(page, "call.example")
    assertNotContains(page, "Sheep Revisited")


def test_times_are_in_the_readers_own_zone(member, reading, signed_in):
    member.user.time_zone = "Asia/Tokyo"
    member.user.save()
    assertContains(signed_in(member).get(HOME), "JST")


@pytest.mark.parametrize("warm", [False, True])
def test_queries_do_not_grow_with_the_week(group, member, reading, signed_in, warm):
    client = signed_in(member)

    def queries_with_more(count):
        for _ in range(count):
            number = group.members.count()
            reader = cast.make_member(group, f"Reader{number} Person")
            cast.make_claim(reading, reader, f"Paper {number}")
            post = cast.make_post(reader, reading=reading, paper=f"Paper {number}")
            cast.make_comment(reader, post)
            cast.make_comment(reader, reading)
            cast.make_reading(group, meets_at=timezone.now() + timedelta(weeks=number))
        client.get(HOME)
        if not warm:
            cache.clear()
            forget_fragments()
        with CaptureQueriesContext(connection) as queries:
            client.get(HOME)
        return len(queries)

    assert queries_with_more(2) == queries_with_more(8)
