import pytest
from django.urls import reverse

from posts.pages.papers.actions import merge_papers
from readings.papers.actions import add_paper
from readings.suggestions.actions import suggest_paper
from tests import cast


@pytest.fixture
def published(member):
    return add_paper(actor=member, paper="Tidal flats in motion 10.5555/mud")


@pytest.fixture
def preprint(member):
    return add_paper(actor=member, paper="Okafor et al. (2020). Mud moves. arXiv:2101.00001")


def test_nothing_is_lost(published, preprint, reading, leader, member, peer, signed_in):
    cast.make_claim(reading, member, published, "First remark.")
    cast.make_claim(reading, member, preprint, "Second remark.")
    cast.make_claim(reading, peer, preprint)
    post = cast.make_post(peer, reading=reading, paper=preprint)
    for person, paper in [(member, published), (member, preprint), (peer, preprint)]:
        suggest_paper(actor=person, paper=paper)
    both = cast.make_reading(reading.group, published, days=-9)
    both.focus.create(paper=preprint)

    client = signed_in(leader)
    merge = f"{reverse('library:merge', args=['lab'])}?keep={published.pk}&drop={preprint.pk}"
    assert "Mud moves" in client.get(merge).text
    page = client.post(merge, {"keep": published.pk, "drop": preprint.pk}, follow=True)

    paper = page.context["paper"]
    assert (paper, paper.arxiv_id, paper.year) == (published, "2101.00001", 2020)
    assert {claim.member: claim.text for claim in paper.claims.all()} == {
        member: "First remark.\n\nSecond remark.",
        peer: "",
    }
    assert paper.posts.get().version > post.version
    assert (both.papers, paper.suggestion.votes.count()) == ([paper], 2)
    assert "Mud moves" in page.text


def test_old_names_and_links_lead_to_the_merged_paper(published, preprint, admin, signed_in):
    old_page = preprint.get_absolute_url()
    merge_papers(actor=admin, keep=published, drop=preprint)
    for text in ["mud moves", "2101.00001"]:
        assert add_paper(actor=admin, paper=text) == published
    assert signed_in(admin).get(old_page).url == published.get_absolute_url()


def test_a_member_may_not_merge(published, preprint, member, signed_in):
    ids = {"keep": published.pk, "drop": preprint.pk}
    assert signed_in(member).post(reverse("library:merge", args=["lab"]), ids).status_code == 403


def test_another_groups_paper_cannot_be_merged_in(published, admin, outsider, signed_in):
    ids = {"keep": published.pk, "drop": add_paper(actor=outsider, paper="Theirs").pk}
    assert signed_in(admin).post(reverse("library:merge", args=["lab"]), ids).status_code == 404


def test_the_other_version_can_be_searched_for(published, preprint, admin, reading, signed_in):
    cast.make_claim(reading, admin, preprint)
    query = {"keep": published.pk, "q": "okafor"}
    reply = signed_in(admin).get(reverse("library:merge", args=["lab"]), query)
    assert reply.context["others"] == [preprint]


def test_a_wrong_near_match_can_be_turned_down(reading, leader, member, peer, signed_in):
    first = cast.make_claim(reading, member, "Tidal flats in motion, part I").paper
    second = cast.make_claim(reading, peer, "Tidal flats in motion, part II").paper
    merge = reverse("library:merge", args=["lab"])
    pages = [each.get_absolute_url() for each in (reading, first, second)]
    pages.append(reverse("summary:edit", args=["lab", reading.pk]))
    answer = {"keep": first.pk, "drop": second.pk, "apart": ""}
    client = signed_in(leader)

    assert signed_in(peer).post(merge, answer).status_code == 403
    assert all("same paper" in client.get(page).text for page in pages)
    client.post(merge, answer)
    assert not any("same paper" in client.get(page).text for page in pages)
    assert reading.claims.values("paper").distinct().count() == 2


def test_merging_twice_reads_as_merging_once(published, preprint, admin, signed_in):
    merge = f"{reverse('library:merge', args=['lab'])}?next=/g/lab/papers/"
    ids, client = {"keep": published.pk, "drop": preprint.pk}, signed_in(admin)
    for _ in range(2):
        page = client.post(merge, ids, follow=True)
        assert page.redirect_chain == [("/g/lab/papers/", 302)]
        assert "The two are now one paper." in page.text
    assert merge_papers(actor=admin, keep=preprint, drop=published) == published
    assert "has merged the two" in client.post(merge, ids | {"apart": ""}, follow=True).text
    assert len(admin.group.papers.get().other_versions) == 1
