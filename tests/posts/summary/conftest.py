import pytest

from posts.summary import actions, published
from posts.summary.draft import Draft, fingerprint_of
from readinggroup.groups.viewer import Viewer
from tests import cast

NAPS = "Replay During Naps"


@pytest.fixture
def naps(reading, member):
    """Mia's commentary: a gist, a doubt and a question."""
    cast.make_claim(reading, member, NAPS)
    text = (
        "The paper examines whether naps replay $x_{t}$ in songbirds.\n\n"
        "For the focus paper, I doubt that twelve sheep are enough. Would goats behave alike?"
    )
    return cast.make_post(member, text, reading=reading, paper=NAPS)


@pytest.fixture
def reword(reading, leader):
    def as_leader(key, text):
        seen = fingerprint_of(Draft(reading, leader).part(key))
        actions.reword_part(actor=leader, reading=reading, key=key, text=text, seen=seen)

    return as_leader


@pytest.fixture
def shown_to(reading):
    """shown_to(member or None) is the published summary, as HTML followed by Markdown."""

    def summary(member):
        post = reading.posts.get(kind="summary")
        published.fill_in_summaries([post], Viewer(reading.group, member))
        return post.html + post.text

    return summary
