"""The week's chores, with no click or key press beyond those written here."""

import pytest
from playwright.sync_api import expect

from readings.models import Reading
from tests import cast
from tests.browser import PHONE

pytestmark = pytest.mark.browser

TITLE = "Goats Considered Harmful"


@pytest.mark.parametrize("link", ["Announce a reading", "Choose the paper"])
def test_announcing_is_one_paste_and_two_clicks(visit, group, leader, link):
    cast.make_reading(group, days=-3)
    if link == "Choose the paper":
        cast.make_reading(group, "", leader=leader, status="planned", announced_at=None)
    page = visit(leader, "/g/lab/", viewport=PHONE)
    page.get_by_role("link", name=link).first.click()
    expect(page.get_by_label("Focus paper")).to_be_focused()
    page.keyboard.insert_text(TITLE)
    page.get_by_role("button", name="Announce").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(TITLE)
    assert Reading.objects.announced().coming().get().leader == leader


def test_a_reminders_link_opens_ready_for_typing(visit, reading, member):
    page = visit(member, f"{reading.get_absolute_url()}#next")
    expect(page.get_by_role("textbox", name="Related paper")).to_be_focused()
    page.goto(f"/g/lab/readings/{reading.pk}/write/commentary/")
    expect(page.get_by_role("textbox", name="Commentary")).to_be_focused()


def test_publishing_an_untouched_summary_is_two_clicks(visit, reading, leader, member):
    cast.make_post(member, reading=reading)
    page = visit(leader, "/g/lab/")
    page.get_by_role("link", name="Open the draft").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("The summary is published.")).to_be_visible()


def test_a_member_claims_writes_and_signs_out_by_keyboard(visit, reading, member):
    page = visit(member, "/g/lab/")
    tab_to(page.get_by_role("textbox", name="Related paper"))
    page.keyboard.type(f"{TITLE}\n")
    expect(page.locator("#related")).to_contain_text(TITLE)
    page.wait_for_load_state()

    tab_to(page.get_by_role("textbox", name="Commentary"))
    page.keyboard.type("They eat the fence.")
    tab_to(page.get_by_role("button", name="Publish"))
    page.keyboard.press("Enter")
    expect(page.locator("article", has_text="They eat the fence.")).to_be_visible()

    page.goto("/g/lab/")
    tab_to(page.get_by_label("Your menu"))
    page.keyboard.press("Enter")
    tab_to(page.get_by_role("button", name="Sign out"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("You are signed out.")).to_be_visible()


def test_an_upload_shows_that_it_is_under_way(visit, admin):
    page = visit(admin, "/g/lab/settings/import/")
    export = {"name": "blog.xml", "mimeType": "text/xml", "buffer": b"<feed/>"}
    page.get_by_label("The blog’s export").set_input_files(export)
    expect(page.get_by_role("progressbar")).to_be_hidden()
    # "No content" leaves the browser on the page, as a slow answer would.
    page.route("**/import/", lambda route: route.fulfill(status=204))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("progressbar")).to_be_visible()


def tab_to(control):
    for _ in range(40):
        if control.evaluate("control => control === document.activeElement"):
            return
        control.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {control}")
