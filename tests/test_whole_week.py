"""One week in a browser, on the product as `serve` starts it, with a real mail server."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.site import running_site

pytestmark = [pytest.mark.browser, pytest.mark.site]

ADA, BEN, CAI, DEV = (f"{name}@example.org" for name in ("ada", "ben", "cai", "dev"))
ROSTER = f"Ben Brook <{BEN}>, Cai Chen <{CAI}>, Dev Das <{DEV}>, " + ", ".join(
    f"student{number}@example.org" for number in range(12)
)
FOCUS, RELATED = "Counting Sheep with Topic Models", "Sheep Revisited"
GIST = "The paper counts each sheep twice and finds that the flock doubles."


def test_from_the_set_up_link_to_the_published_summary(tmp_path, browser_page):
    with running_site(tmp_path) as site:
        ada = browser_page()
        pages = []
        ada.on("load", lambda page: pages.append(page.url))
        set_up(ada, site.links[0])
        invite(ada)
        announce(ada)
        assert len(pages) <= 5, pages

        assert "Room 6115" not in text_of(site.wait_for_mail(BEN, FOCUS)), "Ben has not joined."
        ben, cai, dev = (join(browser_page(), site, address) for address in (BEN, CAI, DEV))
        assert "Room 6115" in text_of(site.wait_for_mail(ADA, FOCUS))
        ben.get_by_role("textbox", name="Related paper").fill(RELATED)
        ben.get_by_role("button", name="Claim").click()
        expect(ben.locator("#related")).to_contain_text(RELATED)
        cai.reload()
        cai.get_by_role("button", name="I’ll read this too").click()
        expect(cai.locator("#related")).to_contain_text("1 paper, 2 readers")

        pass_time(site, until="claim_due", hours_left=11)
        dev.goto(link_in(site.wait_for_mail(DEV, "Claim a related paper")))
        dev.get_by_role("textbox", name="Related paper").fill("Goats Considered Harmful")
        dev.keyboard.press("Enter")
        expect(dev.locator("#related")).to_contain_text("2 papers, 3 readers")

        ben.get_by_role("textbox", name="Commentary").fill(f"{GIST} Why not count them thrice?")
        ben.get_by_role("button", name="Publish").click()
        expect(ben.locator("article", has_text=GIST)).to_contain_text("Ben Brook")

        pass_time(site, until="commentary_due", hours_left=11)
        site.wait_for_mail(CAI, "Your commentary is due")

        pass_time(site, until="commentary_due", hours_left=-0.1)
        ada.goto(link_in(site.wait_for_mail(ADA, "summary")))
        ada.get_by_label("Include “Still to come”").check()
        ada.get_by_role("button", name="Publish").click()
        ada.wait_for_url("**/posts/**")

        cai.reload()
        for words in RELATED, GIST, "Ben Brook", "Why not count them thrice?", "Dev Das":
            expect(cai.locator("#summary")).to_contain_text(words)
        assert not site.mail_to(BEN, "Claim a related") + site.mail_to(BEN, "is due")
        assert len(site.mail_to(DEV, "Claim a related paper")) == 1
        assert "Traceback" not in site.output


def set_up(page, link):
    page.goto(link)
    page.locator("[name=own_name]").fill("Ada Admin")
    page.locator("[name=email]").fill(ADA)
    page.locator("[name=password]").fill("a long and odd password")
    page.get_by_label("Name of the group").fill("Language Lab")
    page.get_by_label("Meets on").select_option(f"{datetime.now(UTC) + timedelta(days=6):%A}")
    page.get_by_label("Place").fill("Room 6115")
    page.get_by_role("button", name="Create the group").click()


def invite(page):
    page.get_by_label("Paste names and addresses").fill(ROSTER)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Invite 15 people").click()


def announce(page):
    page.get_by_role("textbox", name="Focus paper").fill(FOCUS)
    page.get_by_role("button", name="Announce", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(FOCUS)


def join(page, site, address):
    page.goto(link_in(site.wait_for_mail(address, "You are invited")))
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(FOCUS)
    return page


def pass_time(site, until, hours_left):
    """The site's clock is real, so the group's dates move back instead, and a sweep runs."""
    site.shell(f"""
from datetime import timedelta
from django.db.models import F
from django.utils import timezone
from readinggroup.celery import wake
passed = Reading.objects.get().{until} - timezone.now() - timedelta(hours={hours_left})
dates = "announced_at", "claim_due", "commentary_due", "meets_at", "reflection_due"
Reading.objects.update(**{{date: F(date) - passed for date in dates}})
Member.objects.update(takes_part_from=F("takes_part_from") - passed)
wake("posts.progress.tasks.remind_due")
wake("posts.summary.tasks.draft_due")
""")


def text_of(mail):
    return mail.get_body(["plain"]).get_content()


def link_in(mail):
    return re.search(r"http://127\S+", text_of(mail))[0]
