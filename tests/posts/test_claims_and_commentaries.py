"""A commentary and its claim, when either changes under the other."""

import pytest
from bs4 import BeautifulSoup

from posts import actions
from posts.models import Post
from posts.pages.papers.actions import merge_papers
from readings import actions as readings
from readings.models import Claim, Completion
from readings.papers.models import Paper
from tests import cast
from tests.readings.pages import submit, url


@pytest.fixture
def claim(reading, member):
    return cast.make_claim(reading, member, "Goats", "Hm.")


@pytest.fixture
def change_page(signed_in, member, claim):
    return lambda: signed_in(member).get(url("change_claim", claim.pk))


def titles(model):
    return list(model.objects.order_by("pk").values_list("paper__title", flat=True))


def merge(admin, drop, into):
    merge_papers(actor=admin, keep=into, drop=Paper.objects.get(pk=drop.pk))


@pytest.mark.parametrize("resumes", [False, True], ids=["same page", "resumed draft"])
@pytest.mark.parametrize("meanwhile", ["changed", "withdrawn", "merged"])
def test_a_commentary_goes_under_the_ticked_paper(tab, claim, member, admin, meanwhile, resumes):
    page = tab()
    page.autosave(text="They jump.")
    if meanwhile == "changed":
        readings.change_claim(actor=member, claim=claim, paper="Llamas")
    elif meanwhile == "withdrawn":
        readings.withdraw_claim(actor=member, claim=claim)
    else:
        merge(admin, claim.paper, cast.make_paper(member.group, "On Goats"))
    (tab() if resumes else page).send()
    assert titles(Post) == ["On Goats" if meanwhile == "merged" else "Goats"]


def test_a_paper_that_is_merged_in_mid_request_is_followed(claim, member, admin, reading):
    merge(admin, claim.paper, cast.make_paper(member.group, "On Goats"))
    post = actions.publish_post(
        actor=member, kind="commentary", reading=reading, paper=claim.paper, text="They jump."
    )
    actions.change_post(actor=member, post=post, paper=claim.paper, text="They leap.")
    assert titles(Post) == ["On Goats"]


def test_a_claim_made_while_the_editor_is_open_brings_a_question(tab, member, reading):
    page = tab()
    cast.make_claim(reading, member, "Goats")
    page.send(text="They jump.")
    assert ("Is this about it?" in page.page.text, titles(Post)) == (True, [])
    page.send()
    assert titles(Post) == ["Goats"]


def test_a_paper_that_the_group_does_not_have_brings_a_question(tab, claim, outsider):
    page = tab()
    page.send(text="They jump.", about=cast.make_paper(outsider.group, "Secret").pk)
    assert ("Which paper is this about?" in page.page.text, titles(Post)) == (True, [])
    assert "Secret" not in page.page.text


@pytest.mark.parametrize("fault", [{"text": " "}, {"text": "Fine.", "tags": "???"}])
def test_a_refused_post_claims_nothing_and_adds_no_paper(tab, fault):
    tab().send(paper="Goats", **fault)
    assert [model.objects.count() for model in (Post, Claim, Completion)] == [0, 0, 0]
    assert not Paper.objects.filter(title="Goats").exists()
    assert tab().fields["paper"] == "Goats"


def test_another_paper_instead_replaces_a_claim_unless_that_has_its_commentary(
    tab, reading, member
):
    cast.make_claim(reading, member, "Goats")
    tab().send(text="They spit.", paper="Llamas")
    assert titles(Claim) == ["Llamas"]
    tab().send(text="They hum.", paper="Alpacas")
    assert titles(Claim) == titles(Post) == ["Llamas", "Alpacas"]
    tab(f"/g/lab/posts/{Post.objects.latest('pk').pk}/edit/").send(paper="Yaks")
    assert titles(Claim) == titles(Post) == ["Llamas", "Yaks"]


def test_a_remark_stays_with_its_paper_when_another_is_read_instead(tab, claim):
    tab().send(text="They spit.", paper="Llamas")
    assert dict(Claim.objects.values_list("paper__title", "text")) == {"Goats": "Hm.", "Llamas": ""}
    assert titles(Post) == ["Llamas"]


def test_a_typed_paper_replaces_no_claim_that_the_editor_did_not_show(tab, reading, member):
    page = tab()
    cast.make_claim(reading, member, "Goats")
    page.send(text="They spit.", paper="Llamas")
    assert (titles(Claim), titles(Post)) == (["Goats", "Llamas"], ["Llamas"])


@pytest.mark.parametrize(("answer", "paper"), [("move", "Llamas"), ("stay", "Goats")])
def test_changing_a_claim_asks_whether_the_commentary_moves(
    tab, api, member, change_page, answer, paper
):
    tab().send(text="They jump.")
    asked = submit(change_page(), paper="Llamas")
    assert "Say whether your commentary moves" in asked.text
    assert (titles(Claim), Paper.objects.filter(title="Llamas").count()) == (["Goats"], 0)
    for _click in range(2):
        assert submit(asked, commentary=answer).status_code == 302
        assert (titles(Claim), titles(Post)) == (["Llamas"], [paper])
        assert Post.objects.get().version == (2 if answer == "move" else 1)
    found = api(member, "GET", f"groups/lab/search?q={paper}").json()["items"]
    assert Post.objects.get().get_absolute_url() in " ".join(each["url"] for each in found)


def test_a_remark_or_a_link_brings_no_question_and_moves_nobody_elses_post(
    tab, change_page, claim, peer
):
    tab().send(text="They jump.")
    cast.make_post(peer, reading=claim.reading, paper=claim.paper)
    assert submit(change_page(), remark="Ah.", url="https://goats.example/").status_code == 302
    submit(change_page(), paper="Llamas", commentary="move")
    assert titles(Post) == ["Llamas", "Goats"]


def test_an_older_tab_changes_only_what_it_touched_of_a_claim(change_page):
    first, second = change_page(), change_page()
    submit(change_page(), paper="Llamas")
    submit(first, remark="Ah.")
    assert Claim.objects.values_list("paper__title", "text").get() == ("Llamas", "Ah.")
    submit(second, paper="Yaks")
    assert Claim.objects.values_list("paper__title", "text").get() == ("Yaks", "Ah.")


def test_changing_to_a_paper_already_claimed_destroys_no_remark(change_page, reading, member):
    cast.make_claim(reading, member, "Llamas", "For table 2.")
    assert "Withdraw one of the two" in submit(change_page(), paper="Llamas").text
    assert titles(Claim) == ["Goats", "Llamas"]


def test_what_was_typed_for_a_withdrawn_claim_can_be_claimed(change_page, claim, member):
    page = change_page()
    readings.withdraw_claim(actor=member, claim=claim)
    offer = submit(page, remark="My thought")
    form = BeautifulSoup(offer.text, "html.parser").select_one("main form")
    assert "has been withdrawn" in offer.text
    assert form["action"] == url("claim", claim.reading_id)
    assert [box.text.strip() for box in form("textarea")] == ["Goats", "My thought"]
    assert change_page().url == "/g/lab/"


def test_withdrawing_says_where_the_commentary_is_and_twice_is_once(tab, signed_in, claim, member):
    tab().send(text="They jump.")
    client, form = signed_in(member), {"reading": claim.reading_id}
    first, second = (
        client.post(url("withdraw_claim", claim.pk), form, follow=True) for _click in range(2)
    )
    assert "Your commentary stays under that paper" in first.text
    assert (second.redirect_chain, titles(Post)) == (first.redirect_chain, ["Goats"])


def test_reading_it_too_follows_a_merge(signed_in, claim, peer, admin):
    merge(admin, claim.paper, cast.make_paper(peer.group, "On Goats"))
    signed_in(peer).post(url("claim", claim.reading_id), {"paper_id": claim.paper_id})
    assert titles(Claim) == ["On Goats", "On Goats"]


@pytest.mark.parametrize("how", ["claimed", "put in focus", "merged"])
def test_a_focus_paper_is_never_a_related_one(
    how, tab, signed_in, api, change_page, claim, member, peer, leader, admin, reading
):
    cast.make_claim(reading, peer, "Llamas")
    [focus] = reading.papers
    if how == "claimed":
        submit(change_page(), paper=focus.title)
    elif how == "put in focus":
        readings.change_reading(actor=leader, reading=reading, papers=[focus, claim.paper])
    else:
        merge(admin, claim.paper, focus)
    page = BeautifulSoup(signed_in(member).get("/g/lab/").text, "html.parser")
    assert "1 paper, 1 reader" in page.select_one("#related h2").text
    assert [each.text for each in page.select("#related h3")] == ["Llamas", "The focus paper alone"]
    assert "Hm." in page.select_one("#related .remark").text
    summary = api(leader, "GET", f"readings/{reading.pk}/summary").json()
    assert [paper["title"] for paper in summary["papers"]] == ["Llamas"]
    assert member.completions.get().step == "claim"
    tab().send(text="Sheep only.")
    assert titles(Post) == [None]
