from datetime import UTC, date, datetime

import pytest

from readings.absences.actions import go_away
from readings.models import Reading
from readings.tasks import announce_due
from tests import cast
from tests.readings.pages import submit, url

pytestmark = pytest.mark.usefixtures("monday")


@pytest.fixture
def plan(signed_in, admin, member, peer):
    def call(**typed):
        return submit(signed_in(admin).get(url("term")), **{"last_day": "2027-04-01"} | typed)

    return call


@pytest.fixture
def paste(signed_in, admin):
    return lambda text, **typed: submit(signed_in(admin).get(url("syllabus")), text=text, **typed)


def schedule():
    return [
        (f"{each.day:%m-%d}", str(each), each.leader and each.leader.name.split()[0])
        for each in Reading.objects.order_by("meets_at")
    ]


def test_a_term_is_previewed_then_planned_once_without_mail(plan, deliver):
    preview = plan(holidays="15–19 Mar Spring break")
    assert "No meeting: <bdi>Spring break" in preview.text
    assert schedule() == []
    submit(preview, save="")
    submit(preview, save="")
    assert schedule() == [
        ("03-04", "Paper to be chosen", "Mia"),
        ("03-11", "Paper to be chosen", "Pat"),
        ("03-18", "No meeting", None),
        ("03-25", "Paper to be chosen", "Mia"),
        ("04-01", "Paper to be chosen", "Pat"),
    ]
    assert deliver() == []


def test_sunday_evenings_cross_the_clock_change(plan):
    plan(first_day="2027-03-07", last_day="2027-03-14", hour="18:00", save="")
    assert list(Reading.objects.order_by("meets_at").values_list("meets_at", flat=True)) == [
        datetime(2027, 3, 7, 23, tzinfo=UTC),
        datetime(2027, 3, 14, 22, tzinfo=UTC),
    ]


def test_listed_dates_pass_over_a_leader_who_is_away(plan, member):
    go_away(actor=member, first_day=date(2027, 3, 8), last_day=date(2027, 3, 10))
    plan(repeat="listed", listed_days="2 April\n9 Mar", save="")
    assert [(day, leader) for day, _, leader in schedule()] == [("03-09", "Pat"), ("04-02", "Mia")]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"last_day": "2027-02-01"}, "cannot end before"),
        ({"last_day": "2099-01-01"}, "up to 200 dates"),
        ({"last_day": "9999-01-01"}, "Check the year"),
        ({"first_day": "2026-01-01", "last_day": "2026-02-01"}, "are past"),
        ({"first_day": ""}, "Choose a date"),
        ({"leaders": []}, "Tick at least one"),
        ({"repeat": "listed"}, "List each"),
        ({"holidays": "18 Mar " + "x" * 201}, "at most 200"),
    ],
)
def test_a_bad_term_is_refused_with_its_cause(plan, typed, cause):
    assert cause in plan(save="", **typed).text
    assert schedule() == []


def test_starting_again_spares_dates_with_papers_or_writing(plan, paste, signed_in, admin):
    plan(save="")
    paste("Goats", save="")
    cast.make_comment(admin, Reading.objects.latest("meets_at"))
    signed_in(admin).post(url("clear_empty_dates"))
    assert [day for day, _, _ in schedule()] == ["03-04", "04-01"]


def test_planned_readings_can_take_on_new_settings(plan, signed_in, admin, group, reading):
    plan(save="")
    group.place, group.claim_mode = "Room 2", "off"
    group.save()
    signed_in(admin).post(url("follow_pattern"))
    assert set(Reading.objects.planned().values_list("place", "claim_mode")) == {("Room 2", "off")}
    assert Reading.objects.announced().get().place == "Room 6115"


def test_a_bare_list_fills_the_empty_dates_and_then_new_weeks(plan, paste, deliver):
    plan(last_day="2027-03-18", holidays="11 Mar", save="")
    for _again in range(2):
        paste("1. Goats\n\n2. Llamas\n3. Yaks", save="")
    assert schedule() == [
        ("03-04", "Goats", "Mia"),
        ("03-11", "No meeting", None),
        ("03-18", "Llamas", "Pat"),
        ("03-25", "Yaks", None),
    ]
    announce_due()
    assert deliver() == []


@pytest.mark.parametrize(
    "text",
    [
        "11 Mar | Goats | mia@example.org\nLlamas\n18 Mar | Yaks | Pat",
        "Spring syllabus\t\t\t\r\nWeek\tLeader\tDate\tPapers\r\n\t\t\t\r\n"
        '1\tMIA MEMBER\t2027-03-11\t"Goats\nLlamas"\r\n2\tPat\t3/18/2027\tYaks\r\n',
        "| Date | Paper | Leader |\n|---|---|---|\n| Mar 11 | Goats | Mia |\n| | Llamas | |\n"
        "| Mar 18 | Yaks | Pat |",
        'Date,Paper,Leader\n2027-03-11,"Goats\nLlamas",Mia\n2027-03-18,Yaks,Pat',
        "Datum;Text;Wer\n11. Mar;Goats;Mia\n;Llamas;\n18. Mar;Yaks;Pat",
        "Week 1: Thursday 11 March: Goats | Mia\n• Llamas\nWeek 2: March 18th - Yaks | Pat",
    ],
)
def test_a_dated_syllabus_reads_the_same_in_any_layout(paste, member, peer, text):
    submit(paste(text), save="")
    assert schedule() == [("03-11", "Goats; Llamas", "Mia"), ("03-18", "Yaks", "Pat")]


def test_a_syllabus_holds_lectures_talks_and_past_weeks(paste, deliver):
    paste("18 Feb Goats\n11 Mar Lecture 2: Hooves\nYaks\n18 Mar Talk by Sam Guest: Owls", save="")
    past, lecture, talk = Reading.objects.order_by("meets_at")
    assert past.is_announced
    assert (lecture.title, str(lecture.papers[0])) == ("Lecture 2: Hooves", "Yaks")
    assert (talk.speaker, talk.title, talk.expected_steps) == ("Sam Guest", "Owls", [])
    assert deliver() == []


def test_a_syllabus_tells_holidays_and_odd_titles_from_dates_and_papers(paste):
    paste("1.58-bit Goats\nSpring Break\nNo class: snow\nNo Class Left Behind", save="")
    assert [(str(each), each.cancel_reason) for each in Reading.objects.order_by("meets_at")] == [
        ("1.58-bit Goats", ""),
        ("No meeting", "Spring Break"),
        ("No meeting", "snow"),
        ("No Class Left Behind", ""),
    ]


def test_a_syllabus_leaves_an_announced_reading_alone(paste, reading):
    preview = paste(f"{reading.day} Goats")
    assert "Left out: announced" in preview.text
    submit(preview, save="")
    assert "Sheep" in str(Reading.objects.get())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("11 Mar | Goats | Mia\n18 Mar | Yaks | Nobody", "No member is called Nobody"),
        ("11 Mar Goats\n11 Mar Yaks", "is there twice"),
        ("3/4 Goats", "day first or month first"),
        ("Date | Paper", "at least one paper"),
        ("".join(f"Paper number {n}\n" for n in range(201)), "up to 200 meetings"),
        ("x|" * 4000, "over 3000 lines or cells"),
    ],
    ids=["leader", "twice", "date", "empty", "long", "huge"],
)
def test_a_bad_syllabus_is_refused_with_its_cause(paste, member, text, cause):
    assert cause in paste(text, save="").text
    assert schedule() == []


@pytest.mark.parametrize(
    "name", ["term", "syllabus", "clear_empty_dates", "follow_pattern", "show_to_public"]
)
def test_planning_is_for_admins(signed_in, leader, name):
    assert signed_in(leader).post(url(name)).status_code == 403


def test_a_holiday_that_cancels_nothing_is_pointed_out(plan):
    page = plan(holidays="11 Mar\n16 Mar Conference").text
    assert "No meeting falls on the holiday Tue 16 Mar." in page
    assert "holiday Thu 11 Mar" not in page
    plan(save="")
    assert (
        "holiday Thu 11 Mar was planned before"
        in plan(first_day="2027-03-04", holidays="11 Mar").text
    )
