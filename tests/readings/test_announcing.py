import html
import re

import pytest
from django.contrib.messages import get_messages
from django.core.exceptions import ValidationError

from readinggroup.groups.actions import change_group
from readings import actions
from readings.models import Reading
from readings.suggestions.actions import suggest_paper
from tests import cast

from .moments import new_york
from .pages import submit, url

pytestmark = pytest.mark.usefixtures("monday")

PLANNED = {"status": "planned", "announced_at": None}


def told(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))


def test_a_paste_and_one_button_announce_from_the_groups_pattern(signed_in, member, deliver):
    page = signed_in(member).get(url("announce"))
    response = submit(page, papers="Counting Sheep", announce="")
    reading = Reading.objects.get()
    assert response.url == reading.get_absolute_url()
    assert (reading.leader, reading.place) == (member, "Room 6115")
    assert reading.meets_at == new_york("2027-03-04 16:00")
    assert reading.claim_due == new_york("2027-03-01 23:59")
    assert "Announced" in told(response)
    assert len(deliver()) == 1


def test_the_leader_is_warned_of_a_deadline_that_has_passed(signed_in, member):
    page = signed_in(member).get(url("announce"))
    response = submit(page, papers="Sheep", meets_at="2027-03-01T12:00", announce="")
    assert "has passed already" in told(response)


@pytest.mark.parametrize(("hours", "is_warned"), [(1, False), (24, True)])
def test_the_leader_is_warned_of_a_deadline_without_a_reminder(signed_in, member, hours, is_warned):
    change_group(actor=cast.make_member(member.group, "Ada", is_admin=True), reminder_hours=hours)
    response = submit(signed_in(member).get(url("announce")), papers="Sheep", announce="")
    assert ("too near to get a reminder" in told(response)) == is_warned


def test_a_double_click_announces_once(signed_in, member, deliver):
    page = signed_in(member).get(url("announce"))
    for _click in range(2):
        submit(page, papers="Counting Sheep", announce="")
    assert Reading.objects.count() == len(deliver()) == 1


def test_a_double_click_fills_an_empty_date_once(signed_in, group, member):
    cast.make_reading(group, None, meets_at=new_york("2027-03-04 16:00"), **PLANNED)
    page = signed_in(member).get(url("announce") + "?new")
    for _click in range(2):
        submit(page, papers="Counting Sheep", meets_at="2027-03-04T16:00", announce="")
    assert Reading.objects.get().is_announced


def test_times_are_typed_in_the_groups_zone_and_untouched_deadlines_follow(signed_in, member):
    member.user.time_zone = "Asia/Tokyo"
    member.user.save()
    page = signed_in(member).get(url("announce"))
    assert 'value="2027-03-04T16:00"' in page.text
    submit(page, papers="Sheep", meets_at="2027-03-18T17:00", claim_due="2027-03-12T12:00")
    reading = Reading.objects.get(status="planned")
    assert reading.meets_at == new_york("2027-03-18 17:00")
    assert reading.claim_due == new_york("2027-03-12 12:00")
    assert reading.commentary_due == new_york("2027-03-17 23:59")


def test_a_refusal_keeps_what_was_typed(signed_in, member):
    page = submit(signed_in(member).get(url("announce")), note="Bring tea.", announce="")
    assert "Give the paper" in page.text
    submit(page, papers="Counting Sheep", announce="")
    assert Reading.objects.get().text == "Bring tea."


def test_an_old_tab_undoes_nothing(signed_in, leader, admin, reading):
    page = signed_in(leader).get(url("edit", reading.pk))
    papers = [*reading.papers, "Goats"]
    actions.change_reading(actor=admin, reading=reading, place="Room 2", papers=papers)
    submit(page, note="Bring tea.")
    reading.refresh_from_db()
    assert (reading.place, reading.text, len(reading.papers)) == ("Room 2", "Bring tea.", 2)


def test_a_paper_is_replaced_by_unticking_it(signed_in, leader, reading):
    submit(signed_in(leader).get(url("edit", reading.pk)), kept=[], papers="Goats")
    assert str(Reading.objects.get()) == "Goats"


def test_announcing_takes_the_next_open_date_with_the_suggested_paper(signed_in, group, member):
    open_date = cast.make_reading(group, None, **PLANNED)
    paper = cast.make_paper(group, "Goats")
    submit(signed_in(member).get(f"{url('announce')}?paper={paper.pk}", follow=True), announce="")
    open_date.refresh_from_db()
    assert (open_date.leader, open_date.papers, open_date.status) == (member, [paper], "announced")


def test_a_guest_talk_needs_no_paper_or_leader_and_asks_for_no_claims(signed_in, admin, deliver):
    talk = {"speaker": "Sam Guest", "title": "Owls", "abstract": "They hoot."}
    submit(signed_in(admin).get(url("announce")), leader="none", announce="", **talk)
    reading = Reading.objects.get()
    assert (reading.leader, reading.needs_leader, reading.expected_steps) == (None, False, [])
    assert "They hoot." in deliver()[0].body


def test_the_page_says_when_no_mail_can_go(signed_in, member, settings):
    settings.MAIL_IS_SET_UP = False
    response = submit(signed_in(member).get(url("announce")), papers="Sheep", announce="")
    assert "no mail was sent" in told(response)


def test_a_journal_club_is_shown_no_steps(signed_in, group, member):
    group.claim_mode = group.commentary_mode = group.reflection_mode = "off"
    group.save()
    assert "deadline" not in signed_in(member).get(url("announce")).text.lower()


@pytest.mark.parametrize(
    "name", ["edit", "cancel", "restore", "delete", "step_down", "extend", "swap"]
)
def test_a_member_cannot_run_anothers_reading(signed_in, member, reading, name):
    assert signed_in(member).post(url(name, reading.pk), {"place": "x"}).status_code == 403


def test_an_open_date_goes_to_the_first_who_takes_it(signed_in, group, member, peer):
    open_date = cast.make_reading(group, None, **PLANNED)
    signed_in(member).post(url("take", open_date.pk))
    assert "no longer open" in told(signed_in(peer).post(url("take", open_date.pk)))
    assert Reading.objects.get().leader == member
    signed_in(member).post(url("step_down", open_date.pk))
    assert Reading.objects.get().is_open


def test_a_group_can_keep_open_dates_for_admins(signed_in, group, member):
    group.members_take_dates = False
    group.save()
    open_date = cast.make_reading(group, None, **PLANNED)
    assert signed_in(member).post(url("take", open_date.pk)).status_code == 403
    assert signed_in(member).get(url("announce")).status_code == 403


def test_only_a_date_that_nobody_expects_or_wrote_for_can_be_deleted(signed_in, admin, reading):
    client = signed_in(admin)
    assert "Cancel this reading first" in told(client.post(url("delete", reading.pk)))
    submit(client.get(url("cancel", reading.pk)), cancel_reason="Snow")
    post = cast.make_post(admin, reading=reading)
    assert "so it stays" in told(client.post(url("delete", reading.pk)))
    post.delete()
    client.post(url("delete", reading.pk))
    assert not Reading.objects.exists()


def test_announcing_a_suggestion_makes_a_new_reading(signed_in, admin, leader, member):
    theirs = cast.make_reading(admin.group, "Yaks", days=10, leader=leader, **PLANNED)
    suggest_paper(actor=member, paper="Goats")
    client = signed_in(admin)
    link = re.search(r'href="([^"]+)"[^>]*>Announce it', client.get("/g/lab/suggestions/").text)[1]
    submit(client.get(html.unescape(link), follow=True), meets_at="2027-03-08T16:00", announce="")
    assert [(str(each), each.leader, each.status) for each in Reading.objects.order_by("pk")] == [
        ("Yaks", leader, "planned"),
        ("Goats", admin, "announced"),
    ]
    assert Reading.objects.get(pk=theirs.pk).meets_at == theirs.meets_at


def test_an_admins_announcing_form_is_not_another_leaders_reading(signed_in, admin, leader):
    cast.make_reading(admin.group, "Yaks", days=10, leader=leader, **PLANNED)
    assert signed_in(admin).get(url("announce")).status_code == 200


def test_a_stale_choose_button_adds_no_second_focus_paper(admin, leader):
    date = cast.make_reading(admin.group, "", leader=leader, **PLANNED)
    actions.choose_paper(actor=leader, reading=date, paper="Goats")
    with pytest.raises(ValidationError, match="given to “Goats”"):
        actions.choose_paper(actor=admin, reading=date, paper="Yaks")
    assert str(Reading.objects.get()) == "Goats"


def test_a_second_leader_is_asked_before_announcing_for_the_same_time(signed_in, member, peer):
    first, second = (signed_in(each).get(url("announce")) for each in (member, peer))
    submit(first, papers="Goats", announce="")
    question = submit(second, papers="Yaks", note="Bring tea.", announce="")
    assert "There is already a meeting on Thu 4 Mar, 4:00 pm EST, led by Mia" in question.text
    assert Reading.objects.count() == 1
    submit(question, is_confirmed="on", announce="")
    assert Reading.objects.get(leader=peer).text == "Bring tea."


def test_a_move_to_a_taken_time_is_asked_about_and_the_api_warns(signed_in, api, leader, reading):
    cast.make_reading(leader.group, "Yaks", meets_at=new_york("2027-03-11 16:00"))
    page = signed_in(leader).get(url("edit", reading.pk))
    assert "Yes, I mean that time" in submit(page, meets_at="2027-03-11T16:30").text
    assert submit(page, meets_at="2027-03-11T17:00").status_code == 302
    reply = api(leader, "PATCH", f"readings/{reading.pk}", meets_at="2027-03-11T15:30").json()
    assert reply["warnings"] == ["There is already a meeting on Thu 11 Mar, 4:00 pm EST: Yaks."]


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ({"papers": "Goats", "speaker": "Sam Guest"}, "paper"),
        ({"speaker": "mia member"}, "paper"),
        ({"speaker": "Sam Guest"}, "talk"),
    ],
)
def test_only_an_outsider_without_a_paper_makes_a_guest_talk(signed_in, member, typed, kind):
    submit(signed_in(member).get(url("announce")), announce="", **typed)
    assert Reading.objects.get().format == kind


@pytest.mark.parametrize("second", ["peer", "admin"])
def test_the_second_to_announce_an_open_date_is_asked_and_loses_nothing(
    request, signed_in, member, second
):
    second = request.getfixturevalue(second)
    cast.make_reading(member.group, "", **PLANNED)
    pages = [signed_in(each).get(url("announce"), follow=True) for each in (member, second)]
    for _click in range(2):
        assert submit(pages[0], papers="Goats", note="Mine.", announce="").status_code == 302
    question = submit(pages[1], papers="Yaks", note="Bring tea.", announce="")
    assert "There is already a meeting" in question.text
    submit(question, meets_at="2027-03-11T16:00", announce="")
    assert [(str(each), each.leader, each.text) for each in Reading.objects.order_by("pk")] == [
        ("Goats", member, "Mine."),
        ("Yaks", second, "Bring tea."),
    ]


@pytest.fixture
def filled_meanwhile(signed_in, admin, member):
    """filled_meanwhile(editor) is their form for Mia's empty date, which then gets a paper."""

    def opened_by(editor):
        reading = cast.make_reading(member.group, "", leader=member, **PLANNED)
        page = signed_in(editor).get(url("edit", reading.pk))
        actions.choose_paper(
            actor=admin, reading=reading, paper=cast.make_paper(admin.group, "Goats")
        )
        return page

    return opened_by


@pytest.mark.parametrize("editor", ["member", "admin"])
@pytest.mark.parametrize("members_take_dates", [False, True])
def test_a_stale_form_for_an_empty_date_asks_and_then_changes_what_was_touched(
    request, admin, member, filled_meanwhile, editor, members_take_dates
):
    change_group(actor=admin, members_take_dates=members_take_dates)
    page = filled_meanwhile(request.getfixturevalue(editor))
    question = submit(page, note="Bring tea.", meets_at="2027-03-12T16:00")
    assert "“Goats” was chosen for this date" in question.text
    assert submit(question).status_code == 302
    reading = Reading.objects.get()
    assert (str(reading), reading.leader, reading.text) == ("Goats", member, "Bring tea.")
    assert reading.meets_at == new_york("2027-03-12 16:00")


def test_the_paper_that_was_chosen_meanwhile_can_be_replaced(admin, member, filled_meanwhile):
    question = submit(filled_meanwhile(admin), papers="Yaks")
    submit(question, kept=[])
    assert [(str(each), each.leader) for each in Reading.objects.all()] == [("Yaks", member)]


def test_a_leader_who_was_replaced_meanwhile_keeps_their_note(admin, member, filled_meanwhile):
    change_group(actor=admin, members_take_dates=False)
    page = filled_meanwhile(member)
    actions.change_reading(actor=admin, reading=Reading.objects.get(), leader=admin)
    refusal = submit(page, note="Bring tea.").text
    assert "You no longer lead this date" in refusal
    assert "Bring tea." in refusal
    assert Reading.objects.get().text == ""


def test_a_stale_form_shows_what_it_would_replace(signed_in, admin, member, peer):
    path = url("edit", cast.make_reading(member.group, "", **PLANNED).pk)
    stale = signed_in(admin).get(path)
    theirs = {"note": "Read section 3.", "meets_at": "2027-03-11T16:00", "place": "The barn"}
    submit(signed_in(member).get(path), papers="Goats", announce="", **theirs)
    mine = {"note": "Bring tea.", "meets_at": "2027-03-12T16:00", "call_url": "https://a.example"}
    errors = submit(stale, leader=peer.pk, **mine).context["form"].errors
    assert {name: each[0] for name, each in errors.items() if name != "__all__"} == {
        "leader": "This would replace: Mia Member",
        "note": "This would replace: Read section 3.",
        "meets_at": "This would replace: Thu 11 Mar, 4:00 pm EST",
    }
