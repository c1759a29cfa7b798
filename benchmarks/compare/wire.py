"""What a browser with an empty cache downloads for a page."""

import sys

from playwright.sync_api import sync_playwright

from .sides import Side

LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def bytes_on_the_wire(side: Side, chromium: str) -> int:
    """Headers and compressed bodies of the reading page and all that it loads."""
    url = side.reading_url
    cookies = (cookie.split("=", 1) for cookie in side.cookie.split("; "))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=[LOOPBACK_ONLY]).new_page()
        page.context.add_cookies(
            [{"name": name, "value": v, "domain": "127.0.0.1", "path": "/"} for name, v in cookies]
        )
        requests = []
        page.on("requestfinished", lambda request: requests.append(request))
        reply = page.goto(url, wait_until="networkidle")
        if not (reply and reply.ok and page.url == url):
            sys.exit(f"{side.name} did not show {url}.")
        sizes = [each.sizes() for each in requests if each.url.startswith("http")]
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
