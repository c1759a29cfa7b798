import pytest
from playwright.sync_api import expect

from posts import actions
from posts.actions.files import upload_file
from tests import cast
from tests.browser import PHONE, axe_violations

from .test_files import slides

pytestmark = pytest.mark.browser


@pytest.fixture
def group(db):
    return cast.make_group(privacy="public")


def check(page):
    assert axe_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_writer_sees_that_a_name_is_unclear_and_picks_one_of_two(visit, group, member):
    first, second = (
        cast.make_member(group, "Dan Fox", user=cast.make_user(name)) for name in ("One", "Two")
    )
    cast.make_post(second, title="On goats")
    page = visit(member, "/g/lab/write/", viewport=PHONE)
    box = page.locator("textarea[name=text]")
    box.fill("Ask @Dan.")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".preview .notice")).to_contain_text("@Dan is not clearly one member")
    expect(page.get_by_role("link", name="@Dan Fox#1")).to_have_attribute(
        "href", f"/g/lab/people/{first.pk}/"
    )
    check(page)
    page.locator("[data-preview]").click()
    box.fill("")
    box.press_sequentially("Ask @Da")
    page.get_by_text("Wrote “On goats”").click()
    page.keyboard.press("Control+Enter")
    page.get_by_role("link", name="@Dan Fox#2").click()
    expect(page.get_by_role("link", name="On goats")).to_be_visible()


def test_an_author_opens_a_paper_to_outsiders_without_scripts(visit, member):
    paper = upload_file(actor=member, file=slides(f"{'long' * 20}.pdf"))
    url = actions.publish_post(actor=member, kind="note", text=paper.markdown).get_absolute_url()
    outsider = visit(None, url, viewport=PHONE)
    outsider.get_by_role("link", name=paper.name).click()
    expect(outsider.get_by_role("heading", name="This file is for members")).to_be_visible()
    check(outsider)
    check(visit(member, url, viewport=PHONE))

    author = visit(member, url, java_script_enabled=False)
    author.get_by_role("button", name="Let anyone open it").click()
    expect(author.get_by_role("button", name="Keep it to members")).to_be_visible()
    outsider.get_by_role("link", name="Back to the text").click()
    with outsider.expect_download() as download:
        outsider.get_by_role("link", name=paper.name).click()
    assert download.value.suggested_filename == paper.name


def test_a_comment_on_a_deleted_post_is_found_and_deleted_by_its_author(visit, member, peer):
    post = cast.make_post(peer)
    cast.make_comment(member, post, "Alpacas hum.")
    actions.delete_writing(actor=peer, writing=post)
    page = visit(member, "/g/lab/drafts/", viewport=PHONE)
    page.locator("section", has_text="on deleted posts").get_by_role("link").click()
    expect(page.locator(".comment")).to_contain_text("Alpacas hum.")
    check(page)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Moved to the trash")).to_be_visible()
