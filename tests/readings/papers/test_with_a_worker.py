import json
import threading

import pytest

from tests.site import running_site, wait_for
from tests.stand_in import stand_in

from .samples import TITLE


@pytest.mark.site
def test_a_claim_stands_while_the_publisher_hangs_and_a_worker_completes_it(tmp_path):
    may_answer = threading.Event()

    def slow_page():
        may_answer.wait(60)
        yield f'<meta name="citation_title" content="{TITLE}">'

    with (
        stand_in() as publisher,
        running_site(
            tmp_path, READINGGROUP_PAPER_LOOKUP="on", READINGGROUP_INTERNAL_HOSTS=publisher.host
        ) as site,
    ):
        publisher.answer("/mud", slow_page)
        site.run("create-group", "lab", "--name", "Lab", "--admin", "ada@example.org")
        token = site.run("api-token", "ada@example.org").stdout.strip()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

        def post(path, **body):
            return json.load(site.request(f"/api/v1/{path}", json.dumps(body).encode(), headers))

        reading = post("groups/lab/readings", papers=["Sand stays"], meets_at="2020-01-02T16:00")

        def claimed_title():
            claim = post(f"readings/{reading['id']}/claims", paper=f"{publisher.url}/mud")
            return claim["paper"]["title"]

        assert claimed_title() != TITLE
        wait_for(lambda: publisher.requests, "the look-up")
        assert claimed_title() != TITLE
        may_answer.set()
        wait_for(lambda: claimed_title() == TITLE, "the title")
        assert len(publisher.requests) == 1
