"""Fixtures that drive Chromium, found on PATH."""

import os
import shutil
import threading

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
PHONE = {"width": 360, "height": 740}

# Playwright keeps an event loop on the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("Browser tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def browser_page(browser):
    """browser_page(**context options) is a page in a browser that has seen nothing yet.

    The test fails on a script error or a breach of the content security policy.
    """
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def new_page(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(20_000)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", note)
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


class Gate:
    """A WSGI app that passes requests on to another until it is shut."""

    def __init__(self, app):
        self.app = app
        self.is_open = True
        self.inside = 0
        self.changed = threading.Condition()

    def __call__(self, environ, start_response):
        with self.changed:
            if not self.is_open:
                start_response("503 Service Unavailable", [])
                return []
            self.inside += 1
        try:
            return self.app(environ, start_response)
        finally:
            with self.changed:
                self.inside -= 1
                self.changed.notify_all()

    def shut(self):
        """Returns once the requests that came in before have been answered."""
        with self.changed:
            self.is_open = False
            assert self.changed.wait_for(lambda: not self.inside, timeout=60)


@pytest.fixture(scope="session")
def live_app(live_server):
    return live_server.thread.httpd.get_app()


@pytest.fixture
def gated_server(live_server, live_app):
    """Keeps a page's last autosave from running into the emptying of the database."""
    gate = Gate(live_app)
    live_server.thread.httpd.set_app(gate)
    yield
    gate.shut()


@pytest.fixture
def visit(live_server, gated_server, browser_page, signed_in, settings):
    """visit(member or None, path, **context options) is that page, open in their browser."""
    settings.SITE_URL = live_server.url

    def open_page(person, path, **options):
        page = browser_page(base_url=live_server.url, **options)
        if person:
            cookies = signed_in(person).cookies
            page.context.add_cookies(
                [{"name": n, "value": c.value, "url": live_server.url} for n, c in cookies.items()]
            )
        page.goto(path)
        return page

    return open_page


def axe_violations(page):
    """Only the violations cross over from the browser: the whole report is slow to carry."""
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(
        """async (runOnly) => {
            const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
            return violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)]);
        }""",
        WCAG_22_AA,
    )
