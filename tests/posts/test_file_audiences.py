"""Who can open a file that texts show, in a public blog."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from posts import actions
from posts.actions.files import set_file_audience, upload_file
from posts.models import Attachment
from posts.pages.papers.actions import merge_papers
from posts.summary.actions import publish_summary, reword_part
from posts.summary.draft import Draft, fingerprint_of
from posts.tasks import tidy
from readings.actions import change_claim, change_reading, claim_paper
from tests import cast

from .archive.moving.term import exported, imported
from .test_files import opens, picture, slides

UPLOADER, MEMBERS, ANYONE = "its uploader", "members", "anyone"


@pytest.fixture
def group(db):
    return cast.make_group(privacy="public")


@pytest.fixture
def figure(leader):
    return upload_file(actor=leader, file=picture())


@pytest.fixture
def paper(leader):
    return upload_file(actor=leader, file=slides("paper.pdf"))


@pytest.fixture
def audience_of(signed_in, member):
    def widest(file):
        return (
            ANYONE
            if opens(Client(), file)
            else MEMBERS
            if opens(signed_in(member), file)
            else UPLOADER
        )

    return widest


@pytest.fixture
def a_month_later(time_machine):
    def wait():
        time_machine.move_to(timezone.now() + timedelta(days=31))
        tidy()
        tidy()

    return wait


def note(author, text, **details):
    return actions.publish_post(actor=author, kind="note", text=text, **details)


def edit(post, text, **details):
    words = {"text": text, "title": "", "takeaway": "", "paper": None}
    return actions.change_post(actor=post.author, post=post, **words, **details)


def reword(leader, reading, key, text):
    seen = fingerprint_of(Draft(reading, leader).part(key))
    reword_part(actor=leader, reading=reading, key=key, text=text, seen=seen)


@pytest.fixture(params=["post", "comment", "note", "remark", "opening", "overview"])
def write(request, reading):
    """write(author, text) writes one kind of public text, or replaces what it wrote before."""
    made = []

    def write(author, text):
        last = made[-1] if made else None
        match request.param:
            case "post":
                made.append(edit(last, text) if last else note(author, text))
            case "comment" if last:
                actions.change_comment(actor=author, comment=last, text=text)
            case "comment":
                made.append(actions.add_comment(actor=author, on=reading, text=text))
            case "note":
                change_reading(actor=author, reading=reading, note=text)
            case "remark" if last:
                change_claim(actor=author, claim=last, remark=text)
            case "remark":
                made.append(claim_paper(actor=author, reading=reading, paper="Goats", remark=text))
            case part:
                reword(author, reading, part, text)
                publish_summary(actor=author, reading=reading)

    return write


def test_a_figure_lasts_as_long_as_any_text_shows_it(
    write, leader, figure, audience_of, a_month_later
):
    first = note(leader, figure.markdown)
    write(leader, figure.markdown)
    actions.delete_writing(actor=leader, writing=first)
    assert audience_of(figure) == ANYONE
    a_month_later()
    assert audience_of(figure) == ANYONE
    write(leader, "No figure.")
    assert audience_of(figure) == UPLOADER


@pytest.mark.parametrize("audience", [UPLOADER, MEMBERS])
def test_linking_to_anothers_file_does_not_publish_it(write, leader, peer, audience_of, audience):
    theirs = upload_file(actor=peer, file=picture())
    if audience == MEMBERS:
        note(peer, theirs.markdown, group_only=True)
    write(leader, theirs.markdown)
    write(leader, f"Again: {theirs.markdown}")
    assert audience_of(theirs) == audience


def test_a_file_of_another_group_is_not_linked(leader, outsider):
    theirs = upload_file(actor=outsider, file=picture())
    note(outsider, theirs.markdown)
    assert not note(leader, theirs.markdown).file_links.exists()


@pytest.mark.parametrize("audience", [MEMBERS, ANYONE])
def test_a_borrowed_figure_outlives_the_post_that_it_came_from(
    leader, peer, figure, audience_of, a_month_later, audience
):
    first = note(leader, figure.markdown, group_only=audience == MEMBERS)
    second = note(peer, figure.markdown)
    actions.delete_writing(actor=leader, writing=first)
    a_month_later()
    edit(second, f"Still: {figure.markdown}")
    assert audience_of(figure) == audience


def test_keeping_a_post_to_the_group_takes_its_figure_off_the_web(
    leader, peer, figure, audience_of
):
    first = note(leader, figure.markdown)
    note(peer, figure.markdown)
    edit(first, figure.markdown, group_only=True)
    assert audience_of(figure) == MEMBERS


def test_a_borrowed_figure_stays_public_when_its_uploader_reuses_it_for_members(
    leader, peer, figure, audience_of
):
    first = note(leader, figure.markdown)
    note(peer, figure.markdown)
    note(leader, figure.markdown, group_only=True)
    actions.delete_writing(actor=leader, writing=first)
    assert audience_of(figure) == ANYONE


@pytest.mark.parametrize("way", ["delete", "edit out", "narrow"])
def test_a_figure_that_was_public_by_mistake_is_taken_back(leader, peer, figure, audience_of, way):
    note(leader, figure.markdown, group_only=True)
    note(peer, figure.markdown)
    slip = note(leader, figure.markdown)
    assert audience_of(figure) == ANYONE
    if way == "delete":
        actions.delete_writing(actor=leader, writing=slip)
    else:
        edit(slip, figure.markdown if way == "narrow" else "Oops.", group_only=way == "narrow")
    assert audience_of(figure) == MEMBERS


def test_narrowing_a_post_closes_a_figure_that_the_same_edit_takes_out(
    leader, peer, figure, audience_of
):
    first = note(leader, figure.markdown)
    note(peer, figure.markdown)
    edit(first, "Oops.", group_only=True)
    assert audience_of(figure) == MEMBERS


def test_a_text_that_outsiders_cannot_read_opens_no_borrowed_link(
    leader, peer, figure, audience_of
):
    first = note(leader, figure.markdown)
    note(peer, figure.markdown)
    comment = actions.add_comment(actor=leader, on=first, text=figure.markdown)
    edit(first, figure.markdown, group_only=True)
    actions.change_comment(actor=leader, comment=comment, text=f"See {figure.markdown}")
    assert audience_of(figure) == MEMBERS


@pytest.mark.parametrize("kind", ["paper", "figure"])
def test_its_uploader_can_close_a_file_that_only_anothers_text_shows(
    request, signed_in, leader, peer, audience_of, kind
):
    def notices(member):
        page = signed_in(member).get("/g/lab/drafts/").text
        return BeautifulSoup(page, "html.parser").select(".file-audience")

    file = request.getfixturevalue(kind)
    first = note(leader, file.markdown)
    set_file_audience(actor=leader, attachment=file, audience="public")
    assert not notices(leader)
    note(peer, file.markdown)
    actions.delete_writing(actor=leader, writing=first)
    assert not notices(peer)
    for audience in (MEMBERS, ANYONE):
        [notice] = notices(leader)
        signed_in(leader).post(notice.button["formaction"], {"audience": notice.button["value"]})
        assert audience_of(file) == audience


def test_a_figure_in_a_part_of_a_summary_is_as_visible_as_that_part(
    leader, peer, reading, figure, audience_of, a_month_later
):
    source = cast.make_post(peer, reading=reading, takeaway="Sheep cannot count.", audience="group")
    reword(leader, reading, f"remark-{source.pk}", figure.markdown)
    a_month_later()
    assert audience_of(figure) == UPLOADER
    publish_summary(actor=leader, reading=reading)
    assert audience_of(figure) == MEMBERS
    actions.delete_writing(actor=peer, writing=source)
    assert audience_of(figure) == UPLOADER


def test_a_figure_follows_its_remark_when_two_papers_are_merged(
    leader, reading, figure, audience_of
):
    keep = claim_paper(actor=leader, reading=reading, paper="Goats").paper
    drop = claim_paper(actor=leader, reading=reading, paper="Kids", remark=figure.markdown).paper
    merge_papers(actor=leader, keep=keep, drop=drop)
    assert audience_of(figure) == ANYONE


@pytest.mark.parametrize("name", ["paper.pdf", "paper.docx", "sources.zip"])
def test_a_document_in_a_public_text_is_for_members(write, leader, audience_of, name):
    document = upload_file(actor=leader, file=slides(name))
    write(leader, document.markdown)
    assert audience_of(document) == MEMBERS


@pytest.mark.parametrize("kind", ["post", "comment"])
def test_its_author_is_told_and_can_choose(signed_in, leader, peer, paper, audience_of, kind):
    if kind == "post":
        writing = note(leader, paper.markdown)
    else:
        writing = actions.add_comment(actor=leader, on=note(peer, "Hello"), text=paper.markdown)
    client, url = signed_in(leader), writing.get_absolute_url()
    for told, audience in [("Only members", ANYONE), ("Anyone on the web", MEMBERS)]:
        notice = BeautifulSoup(client.get(url).text, "html.parser").select_one(".file-audience")
        assert f"{told} can open paper.pdf" in notice.text
        assert "file-audience" not in signed_in(peer).get(url).text
        button = notice.button
        for _ in range(2):
            assert client.post(button["formaction"], {"audience": button["value"]}).url == url
            assert audience_of(paper) == audience


def test_there_is_nothing_to_choose_for_a_figure_or_off_the_web(signed_in, leader, paper, figure):
    for post in (note(leader, figure.markdown), note(leader, paper.markdown, group_only=True)):
        assert "file-audience" not in signed_in(leader).get(post.get_absolute_url()).text


def test_only_its_uploader_chooses(signed_in, leader, admin, paper, audience_of):
    note(leader, paper.markdown)
    client, url = signed_in(admin), f"{paper.get_absolute_url()}audience/"
    assert "whoever attached it" in client.get(note(admin, paper.markdown).get_absolute_url()).text
    assert client.post(url, {"audience": "public"}).status_code == 403
    assert "Choose" in signed_in(leader).post(url, {"audience": "all"}, follow=True).text
    assert audience_of(paper) == MEMBERS


def test_an_outsider_is_told_why_but_only_of_a_link_that_they_can_read(
    client, signed_in, outsider, leader, paper
):
    url, post = paper.get_absolute_url(), note(leader, paper.markdown)
    for visitor in (client, signed_in(outsider)):
        page = visitor.get(url)
        assert (page.status_code, "is for members" in page.text) == (403, True)
        assert post.get_absolute_url() in page.text
    assert f"/sign-in/?next={url}" in client.get(url).text
    edit(post, paper.markdown, group_only=True)
    assert signed_in(outsider).get(url).status_code == 404


def test_files_cost_other_readers_no_query(signed_in, leader, peer, paper):
    def queries(text):
        post = note(leader, text)
        actions.add_comment(actor=leader, on=post, text=text)
        client = signed_in(peer)
        with CaptureQueriesContext(connection) as made:
            client.get(post.get_absolute_url())
        return len(made)

    assert queries(paper.markdown) == queries("No file.")


def test_who_can_open_what_survives_a_move(write, leader, peer, figure, paper):
    theirs = upload_file(actor=peer, file=picture())
    note(peer, theirs.markdown, group_only=True)
    write(leader, f"{figure.markdown} {paper.markdown} {theirs.markdown}")
    moved = Attachment.objects.filter(group=imported(exported(leader.group)))
    assert {file.key: opens(Client(), file) for file in moved} == {
        figure.key: True,
        paper.key: False,
        theirs.key: False,
    }
