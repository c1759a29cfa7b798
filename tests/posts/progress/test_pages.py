import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from readings.models import Absence
from tests import cast

from .conftest import recipients

GRID, CSV = "/g/lab/participation/", "/g/lab/participation.csv"


@pytest.fixture
def term(group, leader, member, peer):
    """Four past weeks, in which Mia was on time, late, missing and excused."""
    weeks = [cast.make_reading(group, days=-7 * n, leader=leader) for n in (4, 3, 2, 1)]
    cast.make_post(member, reading=weeks[0], published_at=weeks[0].claim_due)
    cast.make_post(member, reading=weeks[1], published_at=weeks[1].meets_at)
    Absence.objects.create(member=member, reading=weeks[3])
    return weeks


@pytest.fixture
def overdue(group, leader, member, peer):
    """Claims were due yesterday, and only Pat has one."""
    reading = cast.make_reading(group, days=2, leader=leader)
    cast.make_claim(reading, peer, "Goats as Outliers")
    return reading


def sheet(client, query=""):
    rows = csv.reader(io.StringIO(client.get(CSV + query).content.decode("utf-8-sig")))
    return {row[0]: row[2:] for row in rows}


def test_the_sheet_has_totals_and_weeks(term, admin, signed_in):
    rows = sheet(signed_in(admin))
    assert rows["Name"][3:5] == ["Excused", "2027-01-04"]
    assert rows["Mia Member"] == ["1", "1", "1", "1", "On time", "Late", "Missing", "Excused"]
    assert rows["Lee Leader"] == ["4", "0", "0", "0", *["Leader"] * 4]
    assert "Ada Admin" not in rows


def test_best_weeks_drop_the_worst(term, admin, signed_in):
    browser = signed_in(admin)
    assert "1 on time, 1 late<" in browser.post(GRID, {"best_weeks": 2}, follow=True).text
    assert sheet(browser)["Mia Member"][4:7] == ["1", "1", "0"]
    assert "Give a number from 1" in browser.post(GRID, {"best_weeks": 0}).text


def test_a_member_sees_only_themselves(term, member, signed_in):
    browser = signed_in(member)
    assert list(sheet(browser)) == ["Name", "Mia Member"]
    assert "Pat Peer" not in browser.get(GRID).text
    assert browser.post(GRID, {"best_weeks": 1}).status_code == 403
    assert browser.get(f"/g/lab/readings/{term[0].pk}/progress/").status_code == 403


def test_a_name_cannot_run_as_a_formula(term, group, admin, signed_in):
    cast.make_member(group, "=SUM(A1)")
    assert "'=SUM(A1)" in sheet(signed_in(admin))


def test_dates_narrow_the_count(term, admin, signed_in):
    browser = signed_in(admin)
    rows = sheet(browser, "?first_day=2027-01-11&last_day=2027-01-18")
    assert rows["Mia Member"] == ["0", "1", "1", "0", "Late", "Missing"]
    assert "Enter a valid date" in browser.get(f"{CSV}?first_day=soon", follow=True).text


def test_a_long_past_is_cut_short_openly_and_only_on_the_page(group, admin, member, signed_in):
    for week in range(1, 33):
        cast.make_reading(group, days=-7 * week)
    browser = signed_in(admin)
    page = browser.get(GRID)
    assert (len(page.context["readings"]), "Counted from" in page.text) == (30, True)
    assert f"{CSV}?first_day=2026-07-06" in page.text
    assert sheet(browser)["Mia Member"][2] == "32"


def test_an_admin_excuses_a_week_afterwards_and_undoes_it(term, admin, leader, member, signed_in):
    browser, excuse = signed_in(admin), f"/g/lab/readings/{term[2].pk}/excuse/{member.pk}/"
    assert signed_in(leader).post(excuse).status_code == 403
    browser.post(excuse)
    assert sheet(browser)["Mia Member"][:4] == ["1", "1", "0", "2"]
    browser.post(excuse, {"undo": ""})
    assert sheet(browser)["Mia Member"][:4] == ["1", "1", "1", "1"]


def test_the_leader_nudges_those_behind_once_a_day(
    overdue, leader, member, signed_in, deliver, time_machine
):
    browser, nudge = signed_in(leader), f"/g/lab/readings/{overdue.pk}/nudge/"
    assert signed_in(member).post(nudge).status_code == 403
    browser.post(nudge)
    [mail] = deliver()
    assert (mail.to, "Lee Leader" in mail.body) == ([member.email], True)
    assert "have had a nudge today" in browser.post(nudge, follow=True).text
    assert deliver() == []
    time_machine.shift(timedelta(hours=25))
    browser.post(nudge)
    assert recipients(deliver()) == ["mia", "pat"]


def test_nobody_is_nudged_ahead_of_a_deadline(reading, leader, member, signed_in, deliver):
    page = signed_in(leader).post(f"/g/lab/readings/{reading.pk}/nudge/", follow=True)
    assert ("Nobody is behind" in page.text, deliver()) == (True, [])


def test_queries_do_not_grow(term, group, admin, signed_in):
    browser = signed_in(admin)

    def count():
        with CaptureQueriesContext(connection) as queries:
            for path in (GRID, CSV, f"/g/lab/readings/{term[0].pk}/progress/"):
                assert browser.get(path).status_code == 200
        return len(queries)

    count()
    before = count()
    for n in range(5):
        extra = cast.make_member(group, f"Extra{n}")
        cast.make_post(extra, reading=cast.make_reading(group, days=-n, leader=extra))
        Absence.objects.create(member=extra, first_day=term[0].day, last_day=timezone.localdate())
    assert count() == before
