import pytest
from django.urls import reverse
from playwright.sync_api import expect

from readings.papers.actions import add_paper
from readings.papers.citations import Citation
from readings.papers.details import fill_gaps, save_changed
from tests import cast

pytestmark = pytest.mark.browser

TITLE = "Tagged MUD: A supervised model for silt attribution in multi-labeled corpora"


def test_suggesting_a_near_match_and_voting(visit, reading, member, peer, leader):
    cast.make_claim(reading, peer, TITLE)
    cast.make_claim(reading, leader, TITLE)
    page = visit(member, reverse("suggestions:index", args=["lab"]))
    box = page.get_by_label("What should we read?")
    box.fill(TITLE.replace("labeled", "label"))
    expect(page.get_by_text("2 people are reading this")).to_be_visible()
    page.get_by_role("button", name=TITLE).click()
    box.press("Enter")
    page.get_by_role("button", name="Vote 1").click()
    expect(page.get_by_role("button", name="Vote 0")).to_have_attribute("aria-pressed", "false")
    assert member.group.suggestions.get().paper.title == TITLE


def test_the_page_takes_up_what_look_up_finds(visit, member, settings):
    settings.PAPER_LOOKUP = True
    paper = add_paper(actor=member, paper="2101.00001")
    page = visit(member, paper.get_absolute_url())
    expect(page.get_by_text("Looking it up")).to_be_visible()
    fill_gaps(paper, Citation(TITLE, ["Mei Chen"], year=2021))
    paper.look_up_at = None
    save_changed(paper)
    expect(page.get_by_role("heading", level=1)).to_have_text(TITLE, timeout=20_000)
    expect(page.get_by_text("Chen · 2021")).to_be_visible()


def test_claiming_takes_one_paste_of_any_length_and_one_click(visit, reading, member):
    page = visit(member, reading.get_absolute_url())
    entry = f"TY  - JOUR\nTI  - {TITLE}\nAU  - Chen, Mei\nER  -"
    page.get_by_placeholder("Paste a link").fill(entry)
    page.get_by_role("button", name="Claim", exact=True).click()
    expect(page.locator("#related").get_by_role("link", name=TITLE)).to_be_visible()
    assert reading.claims.get().paper.authors == ["Mei Chen"]
