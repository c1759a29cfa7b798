"""A group that closes for a while and opens again shows nothing that was written meanwhile."""

import pytest

from posts import actions as posts
from readinggroup.groups.actions import change_group
from readinggroup.groups.viewer import Viewer
from readings import actions as readings
from readings.models import Claim
from tests import cast

SECRET = "Said in confidence"


@pytest.fixture
def week(admin, member, leader):
    change_group(actor=admin, privacy="public")
    reading = cast.make_reading(admin.group, leader=leader)
    post = cast.make_post(member, reading=reading)
    claim = cast.make_claim(reading, member, "Goats")
    return reading, post, claim, cast.make_comment(member, reading)


def edit_post(member, reading, post, claim, comment):
    posts.change_post(actor=member, post=post, text=SECRET, title="", takeaway="", paper=None)


def edit_comment(member, reading, post, claim, comment):
    posts.change_comment(actor=member, comment=comment, text=SECRET)


def edit_claim(member, reading, post, claim, comment):
    readings.change_claim(actor=member, claim=claim, remark=SECRET)


def claim_again(member, reading, post, claim, comment):
    readings.claim_paper(actor=member, reading=reading, paper=claim.paper, remark=SECRET)


def edit_note(member, reading, post, claim, comment):
    readings.change_reading(actor=reading.leader, reading=reading, note=SECRET)


@pytest.mark.parametrize("edit", [edit_post, edit_comment, edit_claim, claim_again, edit_note])
@pytest.mark.parametrize("meanwhile", ["public", "private"])
def test_an_edit_is_public_only_if_the_group_was(
    edit, meanwhile, week, admin, member, client, signed_in
):
    change_group(actor=admin, privacy=meanwhile)
    edit(member, *week)
    change_group(actor=admin, privacy="public")
    assert SECRET in signed_in(admin).get("/g/lab/").text
    assert (SECRET in client.get("/g/lab/").text) == (meanwhile == "public")


def test_what_is_written_under_something_kept_to_the_group_stays_when_that_opens(
    week, admin, member, client
):
    post = posts.publish_post(actor=member, kind="note", text="Hello", group_only=True)
    posts.add_comment(actor=admin, on=post, text=SECRET)
    posts.change_post(
        actor=member, post=post, text="Hello", title="", takeaway="", paper=None, group_only=False
    )
    page = client.get(post.get_absolute_url())
    assert (page.status_code, SECRET in page.text, "1 comment" in page.text) == (200, False, False)


def test_what_is_public_goes_with_a_parent_that_no_longer_is(week, admin, member, peer, client):
    reading, post, claim, comment = week
    reply = cast.make_comment(peer, reading, "As you say.", parent=comment)

    def shown():
        pages = "".join(client.get(f"/g/lab/{page}").text for page in ("", "posts/"))
        claims = Claim.objects.visible_to(Viewer(admin.group))
        return [reply.text in pages, post.text in pages, claim in claims]

    assert shown() == [True, True, True]
    for edit, expected in ((edit_comment, [False, True, True]), (edit_note, [False] * 3)):
        change_group(actor=admin, privacy="private")
        edit(member, *week)
        change_group(actor=admin, privacy="public")
        assert shown() == expected


def test_closing_a_group_hides_what_the_public_has_already_been_shown(week, admin, client):
    _reading, post, *_others = week
    assert post.text in client.get("/g/lab/posts/").text
    change_group(actor=admin, privacy="schedule")
    for page in ("", "posts/", "feed/"):
        assert post.text not in client.get(f"/g/lab/{page}").text
