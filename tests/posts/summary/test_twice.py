"""The summary's buttons, pressed twice or on an older page."""

import html
import re

import pytest
from playwright.sync_api import expect

from posts.summary import actions
from posts.summary.draft import Draft
from posts.summary.models import Mark, Part
from tests import cast
from tests.double_clicks import double_click  # noqa: F401

from .conftest import NAPS
from .test_draft import FINDING, url


@pytest.fixture
def lee(leader, signed_in):
    return signed_in(leader)


@pytest.fixture
def three_papers(reading, peer, naps):
    for title in ("Owls at Noon", "Bats in Winter"):
        cast.make_post(peer, FINDING, reading=reading, paper=title)


def titles(reading):
    return [part.paper.title for part in Draft(reading, reading.leader).parts if part.paper]


def button(client, reading, key, do):
    """Presses one of the draft's buttons as it is now, however often and however much later."""
    page = client.get(url("edit", reading)).text
    path = re.search(rf'formaction="([^"]*/{key}/[^"]*)" name="do" value="{do}"', page)[1]
    return lambda: client.post(html.unescape(path), {"do": do}, follow=True).text


def seen_on(client, path):
    return re.search(r'name="seen" value="(\w+)"', client.get(path).text)[1]


def test_a_part_moves_one_step_however_often_the_button_is_pressed(
    lee, reading, naps, three_papers
):
    first, second, third = titles(reading)
    key = f"paper-{reading.group.papers.get(title=first).pk}"
    down = button(lee, reading, key, "down")
    down(), down()
    assert titles(reading) == [second, first, third]
    button(lee, reading, key, "down")()
    up = button(lee, reading, key, "up")
    up(), up()
    assert titles(reading) == [second, first, third]


def test_wording_saved_twice_is_no_conflict(lee, reading, naps):
    path = url("reword", reading, f"paper-{naps.paper_id}")
    form = {"text": "Birds rehearse.", "seen": seen_on(lee, path)}
    assert [lee.post(path, form).status_code for _ in range(2)] == [302, 302]
    assert Part.objects.get().text == "Birds rehearse."


def test_wording_for_a_part_that_has_gone_is_handed_back(lee, reading, naps):
    path = url("reword", reading, f"question-{naps.pk}")
    form = {"text": "And llamas?", "seen": seen_on(lee, path)}
    drop = button(lee, reading, f"question-{naps.pk}", "drop")
    naps.delete()
    assert "And llamas?</textarea>" in lee.post(path, form).text
    assert "no longer in the draft" in drop()


@pytest.mark.parametrize("do", ["restore", "acknowledge"])
def test_an_offer_is_answered_once_and_only_as_it_was_seen(lee, reading, peer, naps, reword, do):
    key = f"paper-{naps.paper_id}"
    reword(key, "First wording.")
    late = cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    press = button(lee, reading, key, do)
    assert not any("has changed since" in press() for _ in range(2))

    reword(key, "Second wording.")
    late.set_text("The paper counts the owls.")
    late.save()
    page = press()
    assert all(words in page for words in ("has changed since", "Second wording.", "would now say"))


def test_publishing_twice_leaves_the_summary_unedited(lee, api, reading, peer, naps, reword):
    cast.make_claim(reading, peer, "Owls at Noon")
    reword("opening", "Welcome.")
    form, states = {"seen": seen_on(lee, url("edit", reading)), "name_awaited": "on"}, []
    for _ in range(2):
        assert "is published" in lee.post(url("publish", reading), form, follow=True).text
        states.append((reading.posts.values().get(kind="summary"), list(Part.objects.values())))
    path = f"readings/{reading.pk}/summary?name_awaited=true"
    assert api(reading.leader, "POST", path).json()["id"] == states[0][0]["id"]
    assert states[0] == states[1]
    assert reading.posts.get(kind="summary").edited_at is None


def test_an_older_page_publishes_nothing_that_it_did_not_show(lee, reading, peer, naps):
    form = {"seen": seen_on(lee, url("edit", reading))}
    cast.make_post(peer, FINDING, reading=reading, paper=NAPS)
    assert "Read it, then publish" in lee.post(url("publish", reading), form, follow=True).text
    assert not reading.posts.filter(kind="summary")


def test_the_same_summary_can_still_be_narrowed_to_the_group(group, leader):
    group.privacy = "public"
    group.save()
    reading = cast.make_reading(group, leader=leader)
    cast.make_post(leader, FINDING, reading=reading, paper=NAPS)
    assert actions.publish_summary(actor=leader, reading=reading).audience == "public"
    post = actions.publish_summary(actor=leader, reading=reading, keep_to_group=True)
    assert post.audience == "group"


@pytest.mark.browser
def test_a_double_click_marks_and_another_unmarks(visit, double_click, reading, peer, naps):  # noqa: F811
    page = visit(peer, reading.get_absolute_url())
    double_click(page.get_by_role("button", name="Discuss this"))
    expect(page.get_by_text("1 wants to discuss")).to_be_visible()
    double_click(page.get_by_role("button", name="Marked for the meeting"))
    expect(page.get_by_role("button", name="Discuss this")).to_be_visible()
    assert not Mark.objects.exists()


@pytest.mark.browser
def test_a_leader_who_double_clicks_everything(visit, double_click, reading, three_papers):  # noqa: F811
    first, second, third = titles(reading)
    page = visit(reading.leader, url("edit", reading))
    double_click(page.get_by_role("group", name=first).get_by_role("button", name="Move down"))
    assert titles(reading) == [second, first, third]

    page.get_by_role("link", name="Add a few words").click()
    page.get_by_label("Your wording").fill("Welcome.")
    double_click(page.get_by_role("button", name="Save"))
    double_click(page.get_by_role("button", name="Publish"))
    expect(page.get_by_text("The summary is published.").first).to_be_visible()
    summary = reading.posts.get(kind="summary")
    assert (summary.text, summary.edited_at) == ("Welcome.", None)
