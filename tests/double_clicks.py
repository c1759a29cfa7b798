"""Double clicks: in a real browser on a slow server, or as two requests at one moment."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

REPLY_DELAY = 0.25


@pytest.fixture
def double_click(live_server, gated_server):
    """double_click(button) returns once the second click's reply has loaded."""
    server, posts = live_server.thread.httpd, []
    app = server.get_app()

    def slow_app(environ, start_response):
        response = app(environ, start_response)
        if environ["REQUEST_METHOD"] == "POST":
            posts.append(environ["PATH_INFO"])
            time.sleep(REPLY_DELAY)
        return response

    def click_twice(button):
        posts.clear()
        button.page.wait_for_load_state()
        with button.page.expect_event("load"):
            # Timed inside the page, since Playwright would wait for the first reply.
            button.evaluate("button => { button.click(); setTimeout(() => button.click(), 100) }")
        assert len(posts) == 2

    server.set_app(slow_app)
    return click_twice


def at_once(send, clients):
    """The pages that `send(client)` leads to, for clients that all start together."""
    start = Barrier(len(clients))

    def run(client):
        start.wait()
        try:
            return send(client)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(clients)) as pool:
        return list(pool.map(run, clients))
