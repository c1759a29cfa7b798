import pytest
from playwright.sync_api import expect

from posts.archive.models import BlogImport
from posts.archive.tasks import import_due

from .test_import import BLOG

pytestmark = pytest.mark.browser


def test_an_admin_moves_a_blog_in_and_finds_a_post(admin, visit):
    page = visit(admin, "/g/lab/settings/import/")
    export = {"name": "blog.xml", "mimeType": "text/xml", "buffer": BLOG}
    page.get_by_label("The blog’s export").set_input_files(export)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert BlogImport.objects.get().status == "queued"
    import_due()
    expect(page.get_by_text("The blog has moved in")).to_be_visible(timeout=20_000)

    page.goto("/g/lab/search/?q=sheep")
    page.get_by_role("button", name="Filter by").click()
    page.get_by_label("Year").fill("2011")
    page.get_by_label("Year").press("Enter")
    expect(page.locator("mark")).to_have_text("sheep")
