from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from posts import actions
from posts.pages.finding.results import search
from readinggroup.groups.viewer import Viewer
from readinggroup.search import index
from tests import cast

PAGE = "/g/lab/search/"


def indexed(row):
    index.put(row.search_document())
    return row


def kinds(viewer, text, **filters):
    return sorted(result.kind for result in search(viewer, text, **filters))


@pytest.fixture
def sheep(member, peer, reading):
    """One of everything about sheep."""
    indexed(reading)
    indexed(reading.papers[0])
    post = indexed(cast.make_post(member, "Sheep, says Öztürk.", reading=reading))
    indexed(cast.make_comment(peer, post, "More sheep."))
    indexed(cast.make_comment(peer, reading, "Why sheep?"))
    new_years_eve = datetime(2012, 1, 1, 2, tzinfo=UTC)
    indexed(cast.make_post(peer, "Old sheep.", published_at=new_years_eve))
    return post


def test_finds_every_kind_and_filters_them(sheep, member, peer):
    viewer = Viewer.of(member)
    assert kinds(viewer, "sheep") == [
        "comment",
        "comment",
        "commentary",
        "note",
        "paper",
        "reading",
    ]
    assert kinds(viewer, "sheep", kind="post") == ["commentary", "note"]
    assert kinds(viewer, "sheep", kind="commentary") == ["commentary"]
    assert kinds(viewer, "sheep", person=peer.pk) == ["comment", "comment", "note"]
    assert kinds(viewer, "sheep", year=2011) == ["note"]


def test_the_page_and_the_api_lead_to_the_match(sheep, member, signed_in, api):
    page = signed_in(member).get(PAGE, {"q": "OZTURK", "person": member.pk}).text
    assert "<mark>Öztürk</mark>" in page
    assert sheep.get_absolute_url() in page
    [found] = api(member, "GET", "groups/lab/search?q=more&kind=comment").json()["items"]
    anchor = f"?comments=all#comment-{sheep.comments.get().pk}"
    assert found["url"] == f"http://testserver{sheep.get_absolute_url()}{anchor}"


def test_follows_the_actions_at_once(member):
    post = actions.publish_post(actor=member, kind="note", title="Goats", text="Mostly goats.")
    assert kinds(Viewer.of(member), "goat") == ["note"]
    actions.delete_writing(actor=member, writing=post)
    assert kinds(Viewer.of(member), "goat") == []


def test_opening_a_group_exposes_nothing_written_before(
    sheep, group, member, client, outsider, api
):
    assert client.get(PAGE, {"q": "sheep"}).status_code == 302
    assert api(outsider, "GET", "groups/lab/search?q=sheep").status_code == 404
    group.privacy = "public"
    group.save()
    indexed(cast.make_comment(member, sheep, "Public sheep, under a private post."))
    assert kinds(Viewer(group), "sheep") == []
    assert member.name not in client.get(PAGE, {"q": "sheep", "kind": ""}).text


def test_post_first_holds_back_commentaries_and_their_comments(sheep, group, peer):
    group.post_first = True
    assert kinds(Viewer.of(peer), "sheep") == ["comment", "note", "paper", "reading"]


def test_pages_are_full_however_much_is_hidden(member):
    for number in range(60):
        hidden = {"deleted_at": datetime.now(UTC)} if number % 4 else {}
        indexed(cast.make_post(member, "Sheep", title=f"Number {number}", **hidden))
    first, second = (search(Viewer.of(member), "sheep", page=page) for page in (1, 2))
    assert (len(first), first.has_next, len(second), second.has_next) == (10, True, 5, False)
    assert len({result.url for result in (*first, *second)}) == 15


@pytest.mark.parametrize(
    "asked",
    [
        *(
            {"q": q}
            for q in [
                "",
                '"',
                "'",
                "a\0b",
                "*",
                "NEAR(",
                "%s \\",
                "a:b & !c",
                "x " * 900,
                "she'e",
                "ⷠⷠⷠ",
            ]
        ),
        {"q": "sheep", "page": "-1", "year": "soon", "person": "9" * 30, "kind": "\0"},
        {"q": "sheep", "page": "9" * 30, "year": "99999"},
    ],
)
def test_no_query_is_an_error(member, signed_in, asked):
    assert signed_in(member).get(PAGE, asked).status_code == 200


def test_text_stays_text(member, signed_in):
    indexed(cast.make_post(member, "<script>sheep</script>", title="<i>sheep</i>"))
    page = signed_in(member).get(PAGE, {"q": 'sheep"><'}).text
    assert "&lt;i&gt;<mark>sheep</mark>&lt;/i&gt;" in page
    assert "&lt;script&gt;<mark>sheep</mark>" in page


def test_queries_do_not_grow_with_the_results(sheep, member, peer, reading):
    def queries():
        with CaptureQueriesContext(connection) as made:
            search(Viewer.of(member), "sheep")
        return len(made)

    before = queries()
    for title in ("One", "Two"):
        post = indexed(cast.make_post(peer, "Sheep", reading=reading, paper=title))
        indexed(cast.make_comment(member, post, "Sheep"))
    assert queries() == before


def test_a_name_or_a_tag_that_no_text_holds_leads_to_its_page(group, member, signed_in):
    author = cast.make_member(group, "Cem Öztürk")
    actions.publish_post(actor=author, kind="note", text="Stripes.", tags=["Zebrafish"])
    group.tags.create(name="Zebrafish secrets", slug="secrets")
    client = signed_in(member)
    assert author.get_absolute_url() in client.get(PAGE, {"q": "ozturk"}).text
    page = client.get(PAGE, {"q": "zebrafish"})
    assert [tag.name for tag in page.context["page"].tags] == ["Zebrafish"]
    assert reverse("pages:tag", args=["lab", "zebrafish"]) in page.text


def test_half_a_name_or_tag_is_offered_on_the_page_and_in_the_api(group, member, signed_in, api):
    author = cast.make_member(group, "Cem Öztürk")
    note = {"title": "Ozymandias", "text": "Like Ozymandias.", "tags": ["Ozymandias"]}
    actions.publish_post(actor=author, kind="note", **note)
    assert author.get_absolute_url() in signed_in(member).get(PAGE, {"q": "cem ozt"}).text
    assert api(member, "GET", "groups/lab/search?q=ozt").json()["people"] == [
        {
            "id": author.pk,
            "name": author.name,
            "url": f"http://testserver{author.get_absolute_url()}",
        }
    ]
    found = api(member, "GET", "groups/lab/search?q=ozym").json()
    assert found["people"] == []
    assert found["tags"] == [
        {"name": "Ozymandias", "url": "http://testserver/g/lab/tags/ozymandias/"}
    ]
    assert [item["snippet"] for item in found["items"]] == ["Like <mark>Ozymandias</mark>."]


def test_an_outsider_is_offered_no_hidden_name_or_tag(group, member, outsider, api):
    actions.publish_post(actor=member, kind="note", title="Miasma", text="Fog.", tags=["Miaow"])
    group.privacy = "public"
    group.save()
    found = api(outsider, "GET", "groups/lab/search?q=mia").json()
    assert found == {"items": [], "people": [], "tags": [], "next_page": None}


def test_the_last_word_is_completed_only_if_the_viewer_sees_no_whole_one(
    group, member, peer, reading
):
    indexed(cast.make_post(peer, "A carpet.", title="Carpentry"))
    indexed(cast.make_post(peer, "A carp.", reading=reading))
    assert kinds(Viewer.of(member), "carp") == ["commentary"]
    group.post_first = True
    [found] = search(Viewer.of(member), "carp")
    assert (found.marked_title, found.snippet) == (
        "<mark>Carpentry</mark>",
        "A <mark>carpet</mark>.",
    )


def test_paging_past_the_whole_words_does_not_start_on_longer_ones(member):
    indexed(cast.make_post(member, "A car."))
    for number in range(12):
        indexed(cast.make_post(member, "Woven.", title=f"Carpet {number}"))
    assert len(search(Viewer.of(member), "car", page=2)) == 0
    assert len(search(Viewer.of(member), "carp", page=2)) == 2


def test_the_person_filter_keeps_its_choice_and_names_stay_text(group, member, signed_in):
    odd = cast.make_member(group, "Odd One")
    group.members.filter(pk=odd.pk).update(name="<b>Odd</b>")
    page = signed_in(member).get(PAGE, {"q": "sheep", "person": odd.pk}).text
    assert '<select id="id_person" name="person">' in page
    assert f'<option value="{odd.pk}" selected>&lt;b&gt;Odd&lt;/b&gt;</option>' in page
    assert f'<option value="{member.pk}">Mia Member</option>' in page


def test_hidden_tags_do_not_crowd_out_the_others(group, member):
    for number in range(12):
        group.tags.create(name=f"Zebu {number}", slug=f"zebu-{number}")
    actions.publish_post(actor=member, kind="note", text="Stripes.", tags=["Zebra"])
    assert [tag.name for tag in search(Viewer.of(member), "zeb").tags] == ["Zebra"]
