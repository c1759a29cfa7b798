import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from posts.summary import actions
from posts.summary.draft import Draft
from readings.models import Absence
from tests import cast

from .conftest import NAPS

FINDING = "They find that dreaming doubles accuracy the next morning."


def url(name, reading, *more):
    return reverse(f"summary:{name}", args=[reading.group.slug, reading.pk, *more])


def test_the_api_gives_readers_gists_and_missing_write_ups(api, reading, leader, peer, group, naps):
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    cast.make_claim(reading, cast.make_member(group, "Sam Slow"), "Owls at Noon")
    away = cast.make_member(group, "Ava Away")
    cast.make_claim(reading, away, "Owls at Noon")
    Absence.objects.create(member=away, reading=reading)
    cast.make_member(group, "Quinn Quiet")

    draft = api(leader, "GET", f"readings/{reading.pk}/summary").json()

    assert [(p["title"], p["readers"]) for p in draft["papers"]] == [
        (NAPS, ["Mia Member", "Pat Peer"]),
        ("Owls at Noon", ["Sam Slow", "Ava Away"]),
    ]
    aim = "The paper examines whether naps replay $x_{t}$ in songbirds."
    assert draft["papers"][0]["gist"] == f"{aim} {FINDING}"
    assert draft["no_write_up"] == ["Sam Slow"]
    assert draft["questions"][0]["text"] == "Would goats behave alike?"
    assert "2 people wrote this week, on 1 related paper. 1 paper had more" in draft["overview"]
    assert "Quinn" not in str(draft)


def test_only_the_leader_and_admins_see_or_change_the_draft(
    api, signed_in, reading, leader, admin, member, outsider, naps
):
    for person, status in [(leader, 200), (admin, 200), (member, 403), (outsider, 404)]:
        client = signed_in(person)
        assert api(person, "GET", f"readings/{reading.pk}/summary").status_code == status
        assert client.get(url("edit", reading)).status_code == status
        assert client.get(url("reword", reading, "overview")).status_code == status
        for path in [url("arrange", reading, "overview"), url("publish", reading)]:
            expected = 302 if status == 200 else status
            assert client.post(path, {"do": "drop"}).status_code == expected


def test_doubts_come_before_praise(api, reading, leader, peer, member):
    cast.make_post(peer, "I liked the way that they count the flock.", reading=reading)
    cast.make_post(member, "I am not convinced by the baseline at all.", reading=reading)
    remarks = api(leader, "GET", f"readings/{reading.pk}/summary").json()["remarks"]
    assert [remark["author"] for remark in remarks] == ["Mia Member", "Pat Peer"]


def test_a_late_post_updates_an_untouched_part_even_if_it_was_moved(reading, leader, peer, naps):
    cast.make_post(peer, "The paper counts the owls.", reading=reading, paper="Owls at Noon")
    actions.move_part(actor=leader, reading=reading, key=f"paper-{naps.paper_id}", by=1)
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)

    first, second = [part for part in Draft(reading, leader).parts if part.paper]

    assert (first.paper.title, second.paper.title) == ("Owls at Noon", NAPS)
    assert FINDING in [quote.text for quote in second.quotes]


@pytest.mark.parametrize(("answer", "is_mine_kept"), [("acknowledge", True), ("restore", False)])
def test_a_late_post_is_only_offered_for_an_edited_part(
    signed_in, reading, leader, peer, naps, reword, answer, is_mine_kept
):
    key, client = f"paper-{naps.paper_id}", signed_in(leader)
    reword(key, "Birds rehearse asleep.")
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)

    page = client.get(url("edit", reading)).text
    assert page.index("Birds rehearse asleep.") < page.index("would now say") < page.index(FINDING)
    assert "1 paper had more than one reader" in page

    page = client.post(url("arrange", reading, key), {"do": answer}, follow=True).text
    assert "would now say" not in page
    assert ("Birds rehearse asleep." in page) == is_mine_kept
    assert (FINDING in page) != is_mine_kept


def test_a_stale_tab_overwrites_nothing_and_loses_nothing(signed_in, reading, leader, reword):
    client, path = signed_in(leader), url("reword", reading, "opening")
    seen = client.get(path).context["seen"]
    reword("opening", "The long version.")

    refusal = client.post(path, {"text": "A stub.", "seen": seen})

    assert "A stub." in refusal.text
    assert "The long version." in refusal.text
    assert Draft(reading, leader).part("opening").text == "The long version."
    client.post(path, {"text": "Both.", "seen": refusal.context["seen"]})
    assert Draft(reading, leader).part("opening").text == "Both."


def test_an_overlong_wording_is_refused_and_shown_again(signed_in, reading, leader):
    client, path = signed_in(leader), url("reword", reading, "opening")
    text = "x" * (actions.PART_LENGTH + 1)
    page = client.post(path, {"text": text, "seen": client.get(path).context["seen"]}).text
    assert "the limit is 20,000" in page
    assert text in page


def test_merging_two_papers_keeps_the_leaders_words_on_both(reading, leader, peer, naps, reword):
    twin = cast.make_post(peer, FINDING, reading=reading, paper="Replay In Naps")
    reword(f"paper-{naps.paper_id}", "First thought.")
    reword(f"paper-{twin.paper_id}", "Second thought.")
    twin.paper.parts.update(paper=naps.paper)
    twin.paper.posts.update(paper=naps.paper)

    (part,) = [part for part in Draft(reading, leader).parts if part.paper]

    assert part.text == "First thought.\n\nSecond thought."


def test_the_leaders_page_names_the_silent_and_its_queries_do_not_grow(
    signed_in, reading, group, leader, peer, naps
):
    client, counts = signed_in(leader), []
    for names in (["Al"], ["Bo", "Cy", "Di"]):
        for name in names:
            cast.make_post(cast.make_member(group, name), FINDING, reading=reading, paper=name * 9)
            cast.make_claim(reading, cast.make_member(group, f"{name}x"), name * 9)
        actions.publish_summary(actor=leader, reading=reading, name_awaited=True)
        client.get(url("edit", reading))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(url("edit", reading))
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert page.context["silent"] == [peer]


def test_two_spellings_become_one_paper_when_the_leader_accepts(
    api, signed_in, reading, leader, peer, naps
):
    twin = cast.make_post(peer, FINDING, reading=reading, paper="Replays During Naps")
    client = signed_in(leader)
    assert "the same paper?" in client.get(url("edit", reading)).text

    merge = reverse("library:merge", args=[reading.group.slug])
    client.post(merge, {"keep": naps.paper_id, "drop": twin.paper_id})

    (paper,) = api(leader, "GET", f"readings/{reading.pk}/summary").json()["papers"]
    assert paper["readers"] == ["Mia Member", "Pat Peer"]
