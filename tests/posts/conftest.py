import pytest

from .forms import Tab, browser_of


@pytest.fixture
def write_url(reading):
    return f"/g/lab/readings/{reading.pk}/write/commentary/"


@pytest.fixture
def tab(member, write_url):
    """tab() opens an editor, by default for a commentary, in the member's one browser."""
    client = browser_of(member)
    return lambda url=write_url: Tab(client, url)
