import pytest
from django.core.exceptions import ValidationError
from django.http import Http404
from django.template.loader import render_to_string

from readings import actions
from readings.actions.claims import MOST_CLAIMS
from readings.forms.claims import ClaimForm
from tests import cast

from .pages import Controls, submit, url


def test_a_title_is_enough_and_a_link_and_remark_are_kept(signed_in, member, peer, reading):
    signed_in(member).post(url("claim", reading.pk), {"paper": "Goats"})
    extras = {"url": "https://goats.example/1", "remark": "For *table 2*."}
    signed_in(peer).post(url("claim", reading.pk), {"paper": "goats", **extras})
    first, second = reading.claims.order_by("pk")
    assert first.paper == second.paper
    assert first.paper.url == "https://goats.example/1"
    assert "<em>table 2</em>" in second.html


def test_one_click_reads_anothers_paper_too(signed_in, member, peer, outsider, reading):
    paper = cast.make_claim(reading, peer, "Goats").paper
    client, foreign = signed_in(member), cast.make_paper(outsider.group, "Secret")
    client.post(url("claim", reading.pk), {"paper_id": paper.pk})
    for wrong in [foreign.pk, "", "9" * 30]:
        assert client.post(url("claim", reading.pk), {"paper_id": wrong}).status_code == 404
    assert member.claims.get().paper == paper


def test_a_refused_claim_comes_back_as_typed(signed_in, member, reading):
    page = signed_in(member).post(url("claim", reading.pk), {"paper": "", "remark": "My thought"})
    assert "type its title" in page.text
    assert "My thought" in page.text


def test_a_changed_claim_keeps_its_time(signed_in, member, reading):
    claim = cast.make_claim(reading, member, "Goats. 2010. A study", "Hm.")
    paper, made, client = claim.paper, claim.created_at, signed_in(member)
    submit(client.get(url("change_claim", claim.pk)), remark="")
    assert (member.claims.get().paper, member.claims.get().text) == (paper, "")
    submit(client.get(url("change_claim", claim.pk)), paper="Llamas")
    assert (member.claims.get().paper.title, member.claims.get().created_at) == ("Llamas", made)


def test_changing_to_a_paper_already_claimed_leaves_one_claim(member, reading):
    cast.make_claim(reading, member, "Goats")
    claim = cast.make_claim(reading, member, "Llamas")
    actions.change_claim(actor=member, claim=claim, paper="Goats", remark="")
    assert member.claims.get().paper.title == "Goats"


def test_withdrawing_is_for_the_claimant_and_spares_their_post(signed_in, member, peer, reading):
    claim = cast.make_claim(reading, member, "Goats")
    cast.make_post(member, reading=reading, paper=claim.paper)
    assert signed_in(peer).get(url("change_claim", claim.pk)).status_code == 403
    assert signed_in(peer).post(url("withdraw_claim", claim.pk)).status_code == 403
    signed_in(member).post(url("withdraw_claim", claim.pk))
    assert not reading.claims.exists()
    assert member.posts.get().paper.title == "Goats"


@pytest.mark.parametrize("fields", [{"status": "cancelled"}, {"claim_mode": "off"}])
def test_some_readings_take_no_claims(group, member, fields):
    with pytest.raises(ValidationError):
        actions.claim_paper(actor=member, reading=cast.make_reading(group, **fields), paper="Goats")


def test_claims_have_a_limit(member, reading):
    for number in range(MOST_CLAIMS):
        cast.make_claim(reading, member, f"Paper {number}")
    with pytest.raises(ValidationError, match="Withdraw one first"):
        actions.claim_paper(actor=member, reading=reading, paper="One More")


def test_another_groups_reading_cannot_be_claimed_for(outsider, reading):
    with pytest.raises(Http404):
        actions.claim_paper(actor=outsider, reading=reading, paper="Goats")


def test_a_claim_on_a_private_reading_stays_private(group, member, reading):
    group.privacy = "public"
    assert actions.claim_paper(actor=member, reading=reading, paper="Goats").audience == "group"


def test_the_box_on_this_weeks_page_has_the_claim_forms_fields(rf, group, reading):
    context = {"group": group, "reading": reading}
    html = render_to_string("readings/_claim_form.html", context, rf.get("/"))
    assert url("claim", reading.pk) in html
    assert set(Controls(f"<main>{html}").values) == {"csrfmiddlewaretoken", *ClaimForm.base_fields}
