import pytest
from django.urls import reverse

from tests import cast


@pytest.mark.browser
def test_the_leader_edits_drops_publishes_and_opens_the_agenda(visit, reading, leader, peer, naps):
    cast.make_claim(reading, peer, "Owls at Noon")
    arguments = [reading.group.slug, reading.pk]
    page = visit(leader, reverse("summary:edit", args=arguments))

    page.get_by_role("group", name="Replay During Naps").get_by_role("link", name="Edit").click()
    page.get_by_label("Your wording").wait_for()
    page.wait_for_load_state()  # The script that keeps what is typed has started.
    page.get_by_label("Your wording").fill("Birds rehearse asleep.")
    page.reload()  # What was typed is kept in the browser.
    page.get_by_role("button", name="Save").click()
    page.get_by_role("group", name="Questions: Mia").get_by_role("button", name="Leave out").click()
    page.get_by_role("button", name="Put back").wait_for()
    page.get_by_role("button", name="Publish").click()

    page.get_by_text("The summary is published.").wait_for()
    summary = page.inner_text("main")
    assert "Birds rehearse asleep." in summary
    assert "goats" not in summary

    page.goto(reverse("summary:agenda", args=arguments))
    assert "Would goats behave alike?" in page.inner_text("main")
