import pytest
from playwright.sync_api import expect

from readinggroup.groups.models import Group
from readinggroup.groups.setting_up import make_set_up_link
from tests.browser import axe_violations

pytestmark = pytest.mark.browser


def test_from_the_set_up_link_to_an_announcement_is_five_pages(visit, settings):
    settings.MAIL_IS_SET_UP = False
    page = visit(None, make_set_up_link(), timezone_id="Europe/Berlin")
    later_pages = []
    page.on("load", lambda: later_pages.append(page.url))
    assert axe_violations(page) == []
    page.get_by_label("Your name").fill("Ada Admin")
    page.get_by_label("Your mail address").fill("ada@example.org")
    page.get_by_label("Choose a password").fill("seven blue herons")
    page.get_by_label("Name of the group").fill("Vision Club")
    page.get_by_role("button", name="Create the group").click()

    page.get_by_label("Paste names").fill(", ".join(f"p{n}@example.org" for n in range(15)))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Invite 15 people").click()
    expect(page.get_by_role("link", name="Skip to the links")).to_be_in_viewport()
    page.get_by_label("Focus paper").fill("Goats Considered Harmful")
    page.get_by_role("button", name="Announce").click()
    expect(page.get_by_label("Invitation link")).to_have_count(15)
    link = page.get_by_label("Invitation link").first.input_value()
    page.wait_for_load_state()
    assert axe_violations(page) == []
    assert 1 + len(later_pages) <= 5
    assert Group.objects.get().time_zone == "Europe/Berlin"

    phone = visit(None, link, java_script_enabled=False)
    phone.get_by_label("Your name").fill("Zoë Lind")
    phone.get_by_label("Choose a password").fill("nine grey owls")
    phone.get_by_role("button", name="Join").click()
    expect(phone).to_have_url("/g/vision-club/")
    expect(phone.get_by_role("heading", level=1)).to_have_text("Goats Considered Harmful")
