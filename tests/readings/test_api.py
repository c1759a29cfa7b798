import pytest

from readings.models import Reading
from tests import cast

from .moments import NOW, new_york

pytestmark = pytest.mark.usefixtures("monday")

SHEEP = {"papers": ["Counting Sheep"], "meets_at": "2027-03-11T16:00"}


@pytest.fixture
def announce(api):
    return lambda member, **body: api(member, "POST", "groups/lab/readings", **SHEEP | body)


@pytest.fixture
def announced(announce, leader, member, deliver):
    reading_id = announce(leader).json()["id"]
    deliver()
    return Reading.objects.get(pk=reading_id)


@pytest.fixture
def patch(api, announced, leader):
    def call(who=leader, **body):
        response = api(who, "PATCH", f"readings/{announced.pk}", **body)
        announced.refresh_from_db()
        return response

    return call


def test_a_member_announces_a_reading_and_leads_it(announce, member, peer, deliver, settings):
    reply = announce(member, note="Skip *section 4*.").json()
    reading = Reading.objects.get(pk=reply["id"])
    assert reply["url"] == settings.SITE_URL + reading.get_absolute_url()
    assert (reading.leader, reading.status, reading.place) == (member, "announced", "Room 6115")
    assert "<em>section 4</em>" in reading.html
    assert reading.meets_at == new_york("2027-03-11 16:00")
    assert reading.claim_due == new_york("2027-03-08 23:59")
    assert reading.commentary_due == new_york("2027-03-10 23:59")
    assert reading.reflection_due == new_york("2027-03-13 23:59")
    assert sorted(mail.to[0] for mail in deliver()) == [member.email, peer.email]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-03-14T18:00:00", "2027-03-14 18:00"),
        ("2027-03-14T22:00:00Z", "2027-03-14 18:00"),
        ("2027-03-14T23:00:00.25+01:00", "2027-03-14 18:00:00.25"),
        ("2027-03-14T00:00", "2027-03-14 00:00"),
        ("2027-03-14", "2027-03-14 16:00"),
    ],
)
def test_a_time_without_an_offset_is_in_the_groups_zone(announce, member, typed, meant):
    member.user.time_zone = "Asia/Tokyo"
    member.user.save()
    announce(member, meets_at=typed)
    assert Reading.objects.get().meets_at == new_york(meant)


def test_papers_come_as_text_or_in_parts_and_keep_their_order(announce, member):
    parts = {"title": "Goats", "authors": "A. Kid and B. Nanny", "venue": "", "year": "", "url": ""}
    reply = announce(member, papers=["Zebras", parts, "zebras"]).json()
    assert [paper["title"] for paper in reply["papers"]] == ["Zebras", "Goats"]


def test_an_admin_announces_for_any_leader_or_for_none(announce, admin, peer):
    named = announce(admin, leader=" PAT@example.org").json()
    unled = announce(admin, leader=None).json()
    assert Reading.objects.get(pk=named["id"]).leader == peer
    assert Reading.objects.filter(pk=unled["id"], leader=None, needs_leader=False).exists()


def test_who_may_announce(announce, group, admin, member, peer, outsider):
    assert announce(outsider).status_code == 404
    assert announce(member, leader=peer.email).status_code == 403
    assert announce(member, leader="nobody@example.org").status_code == 403
    assert announce(admin, leader=outsider.email).status_code == 422
    group.members_take_dates, group.privacy = False, "public"
    group.save()
    assert announce(member).status_code == announce(outsider).status_code == 403
    assert not Reading.objects.exists()
    assert announce(admin).status_code == 200


def test_announcing_fills_the_empty_date_planned_for_that_day(announce, group, member):
    planned = {"status": "planned", "announced_at": None, "title": None}
    empty = cast.make_reading(group, meets_at=new_york("2027-03-11 15:00"), **planned)
    assert announce(member).json()["id"] == empty.pk
    assert Reading.objects.get().leader == member


@pytest.mark.parametrize(
    "body",
    [
        {"papers": []},
        {"papers": [" "]},
        {"papers": [{"authors": "No Title"}]},
        {"papers": [f"Paper {n}" for n in range(31)]},
        {"meets_at": "next Thursday"},
        {"meets_at": 5},
        {"meets_at": "0001-01-01T00:00"},
        {"meets_at": "9999-12-31T23:59"},
        {"claims_due": "2027-03-12T10:00"},
        {"note": "a\0b"},
        {"note": "half \ud83d"},
        {"place": "half \ud83d"},
        {"note": "x" * 10_001},
        {"place": "x" * 201},
        {"leader": "a\0@example.org"},
    ],
    ids=lambda body: next(iter(body)),
)
def test_bad_input_is_refused_and_leaves_nothing(announce, admin, group, body):
    assert announce(admin, **body).status_code == 422
    assert not Reading.objects.exists()
    assert not group.papers.exists()


def test_a_past_reading_is_only_recorded(announce, member, deliver):
    assert announce(member, meets_at="2011-02-03T16:00").json()["status"] == "announced"
    assert deliver() == []


def test_deadlines_move_with_the_meeting_across_a_clock_change(patch, announced):
    patch(claims_due="2027-03-09T12:00")
    patch(meets_at="2027-03-18T16:00")
    assert announced.claim_due == new_york("2027-03-16 12:00")
    assert announced.commentary_due == new_york("2027-03-17 23:59")
    assert announced.reflection_due == new_york("2027-03-20 23:59")


def test_a_deadline_given_with_the_move_is_kept(patch, announced):
    patch(meets_at="2027-03-18T16:00", commentary_due="2027-03-18T09:00")
    assert announced.commentary_due == new_york("2027-03-18 09:00")


def test_a_change_touches_only_what_it_names(patch, announced, leader, deliver):
    assert patch(note="Bring tea.").json()["id"] == announced.pk
    assert (str(announced), announced.leader) == ("Counting Sheep", leader)
    assert deliver() == []


def test_only_the_leader_and_admins_change_a_reading(patch, announced, admin, member, outsider):
    assert patch(member, cancelled=True).status_code == 403
    assert patch(member, leader=member.email).status_code == 403
    assert patch(member).status_code == 403
    assert patch(outsider, cancelled=True).status_code == 404
    assert patch(admin, leader=member.email).status_code == 200
    assert patch(note="No longer mine.").status_code == 403
    assert (announced.leader, announced.status) == (member, "announced")


def test_cancelling_twice_sends_one_notice_and_can_be_undone(patch, announced, deliver):
    patch(cancelled=True)
    patch(cancelled=True)
    assert [mail.subject for mail in deliver()] == ["Cancelled: the meeting on Thu 11 Mar"] * 2
    assert patch(cancelled=False).json()["status"] == "announced"
    assert [mail.subject for mail in deliver()] == ["Back on: the meeting on Thu 11 Mar"] * 2


def test_a_meeting_corrected_to_eight_days_ago_sends_nothing(patch, announced, deliver):
    patch(meets_at="2027-02-21T16:00")
    assert announced.commentary_due < NOW
    assert deliver() == []


def test_two_spellings_of_a_doi_are_one_paper_with_two_readers(api, announced, member, peer):
    path = f"readings/{announced.pk}/claims"
    first = api(member, "POST", path, paper="10.5555/Club.A7").json()
    second = api(peer, "POST", path, paper="https://doi.org/10.5555/club.a7").json()
    assert first["paper"]["id"] == second["paper"]["id"]
    assert first["id"] != second["id"]
    assert api(member, "POST", path, paper="doi:10.5555/club.a7").json() == first


def test_a_reading_that_does_not_exist_is_not_found(api, member):
    assert api(member, "PATCH", f"readings/{10**30}", note="").status_code == 404


def test_outsiders_cannot_claim(api, announced, outsider, group):
    path = f"readings/{announced.pk}/claims"
    assert api(outsider, "POST", path, paper="Goats").status_code == 404
    group.privacy = "public"
    group.save()
    Reading.objects.update(audience="public")
    assert api(outsider, "POST", path, paper="Goats").status_code == 403
