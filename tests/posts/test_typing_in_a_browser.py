"""Uploads that end while the member does something else, and the formatting keys."""

import re

import pytest
from playwright.sync_api import expect

from posts.models import Post

from .test_drafts_in_a_browser import first_of, has_no_copies, hold
from .test_in_a_browser import TEXT, box, press, publish, status

pytestmark = pytest.mark.browser

LINK = r"\[notes.txt\]\(\S+\)"


@pytest.fixture
def page(visit, member):
    return visit(member, "/g/lab/write/")


def start_upload(page):
    held = hold(page, "**/write/upload/")
    with page.expect_file_chooser() as chooser:
        press(page, "Attach a figure or a file")
    chooser.value.set_files({"name": "notes.txt", "mimeType": "text/plain", "buffer": b"Notes"})
    return first_of(held, page)


def test_publishing_waits_for_an_upload(page):
    box(page).fill(TEXT)
    upload = start_upload(page)
    press(page, "Publish")
    with page.expect_response("**/write/save/"):
        box(page).press("!")
    has_no_copies(page)
    status(page).to_contain_text("Waiting for the upload")
    upload.continue_()
    page.wait_for_url("**/posts/*/")
    assert re.search(LINK, Post.objects.get().text)


@pytest.mark.parametrize("reply", [{"status": 500}, {"status": 422, "json": {"error": "No."}}])
def test_the_editor_stays_and_says_so_if_that_upload_fails(page, reply):
    box(page).fill(TEXT)
    upload = start_upload(page)
    press(page, "Publish")
    upload.fulfill(**reply)
    alert = page.locator("[data-warning]")
    expect(alert).to_contain_text(re.compile("notes.txt was not attached.*Nothing was sent"))
    expect(page.locator("[data-status]")).to_have_text("Draft saved.")
    assert not Post.objects.exists()
    publish(page)
    assert Post.objects.get().text == TEXT


def test_the_keyboard_stays_in_the_title_when_an_upload_ends(page):
    upload = start_upload(page)
    page.get_by_label("Title").press_sequentially("Counting ")
    upload.continue_()
    expect(box(page)).to_have_value(re.compile(LINK))
    page.keyboard.type("sheep")
    expect(page.get_by_label("Title")).to_have_value("Counting sheep")


def test_a_link_lands_where_its_file_was_put_and_splits_no_word(page):
    box(page).fill("See:")
    upload = start_upload(page)
    box(page).focus()
    page.keyboard.press("Control+Home")
    page.keyboard.type("Now. ")
    page.keyboard.press("Control+End")
    page.keyboard.type("Count")
    upload.continue_()
    expect(box(page)).to_have_value(re.compile(LINK))
    page.keyboard.type("ing")
    expect(box(page)).to_have_value(re.compile(rf"^Now. See:\n\n{LINK}\n\nCounting$"))


def test_bold_and_italic_go_on_and_off_one_at_a_time(page):
    box(page).fill("a")
    box(page).select_text()
    steps = ["**a**", "***a***", "*a*", "***a***", "**a**", "a", "*a*", "a"]
    for key, text in zip("bibbibii", steps, strict=True):
        page.keyboard.press(f"Control+{key}")
        expect(box(page)).to_have_value(text)
