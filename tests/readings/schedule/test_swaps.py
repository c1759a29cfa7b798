import pytest

from readings import actions
from readings.models import Reading, SwapOffer
from readings.schedule.swaps import offer_swap
from readings.tasks import announce_due
from tests.readings.moments import new_york
from tests.readings.pages import submit, url

pytestmark = pytest.mark.usefixtures("monday")


@pytest.fixture
def first(leader):
    return actions.plan_reading(
        actor=leader, papers=["Goats"], meets_at=new_york("2027-03-11 16:00")
    )


@pytest.fixture
def second(member):
    return actions.plan_reading(
        actor=member, papers=["Yaks"], meets_at=new_york("2027-03-18 16:00")
    )


def order():
    return [(str(each), each.leader) for each in Reading.objects.order_by("meets_at")]


def test_a_swap_waits_for_the_other_leader(signed_in, leader, member, peer, first, second, deliver):
    page = signed_in(leader).get(url("swap", first.pk))
    for _click in range(2):
        submit(page, wanted=second.pk, with_papers="on")
    [request] = deliver()
    assert request.to == [member.email]
    assert "Lee Leader would lead on Thu 18 Mar, and you on Thu 11 Mar." in request.body
    answer = url("answer_swap", SwapOffer.objects.get().pk)
    assert answer in signed_in(member).get(url("schedule")).text
    for other in (leader, peer):
        assert signed_in(other).post(answer, {"accept": ""}).status_code == 403
    assert order() == [("Goats", leader), ("Yaks", member)]

    signed_in(member).post(answer, {"accept": ""})
    assert order() == [("Yaks", member), ("Goats", leader)]
    assert Reading.objects.get(leader=member).claim_due == new_york("2027-03-08 23:59")
    assert [(mail.to, mail.subject) for mail in deliver()] == [
        ([leader.email], "You lead on Thu 18 Mar")
    ]


def test_an_admin_swaps_at_once_and_papers_can_stay(admin, leader, member, first, second, deliver):
    assert offer_swap(actor=admin, reading=first, wanted=second, with_papers=False) == ()
    assert order() == [("Goats", member), ("Yaks", leader)]
    assert len(deliver()) == 2


def test_a_declined_swap_changes_nothing(signed_in, leader, member, first, second, deliver):
    offer = offer_swap(actor=leader, reading=first, wanted=second)
    signed_in(member).post(url("answer_swap", offer.pk))
    assert order() == [("Goats", leader), ("Yaks", member)]
    assert [mail.subject for mail in deliver()] == ["Your swap was declined"]


def test_an_offer_lapses_when_a_date_changes(signed_in, leader, member, first, second):
    offer = offer_swap(actor=leader, reading=first, wanted=second)
    actions.change_reading(actor=leader, reading=first, meets_at=new_york("2027-03-02 08:00"))
    response = signed_in(member).post(url("answer_swap", offer.pk), {"accept": ""}, follow=True)
    assert "has been dealt with" in response.text
    assert order() == [("Goats", leader), ("Yaks", member)]


def test_a_request_is_on_this_week(signed_in, leader, member, first, second):
    offer_swap(actor=leader, reading=first, wanted=second)
    assert "Will you swap?" in signed_in(member).get("/g/lab/").text
    assert "Will you swap?" not in signed_in(leader).get("/g/lab/").text


@pytest.mark.parametrize("with_papers", [["on"], []])
def test_a_second_click_does_not_swap_back(signed_in, admin, member, first, second, with_papers):
    page = signed_in(admin).get(url("swap", first.pk))
    for _click in range(2):
        assert submit(page, wanted=second.pk, with_papers=with_papers).url == url("schedule")
    assert order()[0][1] == member


def test_a_stale_page_swaps_nothing(signed_in, admin, leader, peer, first, second):
    page = signed_in(admin).get(url("swap", first.pk))
    actions.change_reading(actor=admin, reading=second, leader=peer)
    reply = submit(page, wanted=second.pk, with_papers="on")
    assert "changed meanwhile" in reply.client.get(reply.url).text
    assert order() == [("Goats", leader), ("Yaks", peer)]


@pytest.mark.parametrize(
    ("with_papers", "tomorrow", "next_week"), [(True, "Yaks", "Goats"), (False, "Goats", "Yaks")]
)
def test_a_swap_on_the_last_day_is_one_mail_about_tomorrow(
    admin, peer, first, second, deliver, time_machine, with_papers, tomorrow, next_week
):
    actions.announce_reading(actor=admin, reading=first)
    deliver()
    time_machine.move_to(new_york("2027-03-10 18:00"), tick=False)
    offer_swap(actor=admin, reading=first, wanted=second, with_papers=with_papers)
    announce_due()
    mails = deliver()
    assert len(mails) == len({mail.to[0] for mail in mails}) == 4
    [mail] = [mail for mail in mails if mail.to == [peer.email]]
    assert mail.subject == f"Updated for Thu 11 Mar: {tomorrow}"
    assert f"Thu 11 Mar: {tomorrow}, led by Mia Member." in mail.body
    assert f"Thu 18 Mar: {next_week}, led by Lee Leader." in mail.body
    assert Reading.objects.earliest("meets_at").is_announced
