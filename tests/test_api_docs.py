import pytest
from playwright.sync_api import expect


@pytest.mark.browser
def test_the_docs_work_from_the_sites_own_assets(visit, live_server):
    page = visit(None, "/robots.txt")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_text("/api/v1/readings/{reading_id}/claims").click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []
