import pytest

from readings.models import Reading
from tests.browser import axe_violations

from .pages import url

pytestmark = pytest.mark.browser


def test_an_admin_plans_a_term_and_its_leader_announces_with_one_paste(visit, admin, member):
    page = visit(admin, url("schedule"))
    page.get_by_role("link", name="Plan a term").first.click()
    assert page.get_by_label("Dates", exact=True).is_hidden()
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Add these dates").wait_for()
    assert axe_violations(page) == []
    page.get_by_role("button", name="Add these dates").click()
    page.get_by_text("The term has 14 dates.").wait_for()

    page = visit(member, url("announce"), java_script_enabled=False)
    page.get_by_label("Focus paper").fill("Counting Sheep")
    page.get_by_role("button", name="Announce").click()
    page.get_by_text("Announced.").wait_for()
    assert Reading.objects.announced().get() == Reading.objects.earliest("meets_at")
