"""The roster's forms, sent twice or from an older page."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from readinggroup.groups.models import JoinLink
from readinggroup.groups.roster.actions import remove_members, set_admin
from tests import cast
from tests.double_clicks import double_click  # noqa: F401

PEOPLE = "/g/lab/people/"


@pytest.fixture
def ada(admin, signed_in):
    return signed_in(admin)


def reply(client, path, **fields):
    page = client.post(path, fields, follow=True)
    assert page.status_code == 200
    return [(message.level_tag, str(message)) for message in page.context["messages"]]


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("make_admin", "2 people are now admins."),
        ("unmake_admin", "2 people are now plain members."),
        ("take_part", "2 people now take part."),
        ("listen", "2 people now owe nothing."),
        ("remove", "2 people were removed."),
        ("restore", "2 people are back in the group."),
        ("resend", "1 invitation is on its way."),
    ],
)
def test_a_change_sent_twice_gets_the_same_reply(ada, admin, member, invite, action, words):
    ticked = [member.pk, invite(admin).pk]
    for _ in range(2):
        assert reply(ada, f"{PEOPLE}change/", action=action, ticked=ticked) == [("success", words)]
    assert admin.group.roster_changes.count() <= 2


def test_someone_removed_meanwhile_is_not_counted(ada, admin, member):
    remove_members(actor=admin, members=[member])
    [(_, words)] = reply(ada, f"{PEOPLE}change/", action="make_admin", ticked=member.pk)
    assert "they have left" in words


@pytest.mark.parametrize(
    ("path", "action", "words"),
    [
        (f"{PEOPLE}change/", "unmake_admin", "You are no longer an admin."),
        (f"{PEOPLE}change/", "remove", "You have left Language Lab."),
        ("/g/lab/leave/", "", "You have left Language Lab."),
    ],
)
def test_stepping_down_twice_ends_kindly(ada, admin, member, time_machine, path, action, words):
    set_admin(actor=admin, members=[member], is_admin=True)
    for _ in range(2):
        assert reply(ada, path, action=action, ticked=admin.pk) == [("success", words)]
    assert admin.group.roster_changes.filter(member=admin).count() == 1

    other = {"action": "remove", "ticked": member.pk}
    assert ada.post(f"{PEOPLE}change/", other).status_code in (403, 404)
    time_machine.move_to(timezone.now() + timedelta(days=2))
    assert ada.post(path, {"action": action, "ticked": admin.pk}).status_code in (403, 404)


def test_someone_who_was_removed_is_not_told_that_they_left(admin, member, signed_in):
    remove_members(actor=admin, members=[member])
    assert signed_in(member).post("/g/lab/leave/").status_code == 404


def test_an_older_page_mends_a_name_and_leaves_the_new_address(ada, admin, invite, deliver):
    zoe = invite(admin, "zoe@exmaple.org")
    path, shown = f"{PEOPLE}invited/{zoe.pk}/", {"name": zoe.name, "email": zoe.email}
    form = shown | {f"initial-{name}": value for name, value in shown.items()}
    assert 'name="initial-email"' in ada.get(path).text
    for change in ({"email": "zoe@example.org"}, {"email": "zoe@example.org"}, {"name": "Zoë L."}):
        assert reply(ada, path, **form | change) == [("success", "Saved.")]
    zoe.refresh_from_db()
    assert (zoe.name, zoe.email) == ("Zoë L.", "zoe@example.org")
    assert [mail.to for mail in deliver()] == [["zoe@example.org"]]

    zoe.user = cast.make_user("Zoe")
    zoe.save()
    assert "has joined" in reply(ada, path, **form)[0][1]


def test_a_join_link_is_made_once_and_outlives_older_pages(ada):
    path = f"{PEOPLE}join-link/"
    reply(ada, path, days=14, seen="")
    first = JoinLink.objects.get().key
    assert reply(ada, path, days=14, seen="") == []
    assert "it was kept" in reply(ada, path, days=3, seen="")[0][1]
    assert JoinLink.objects.get().key == first

    for _ in range(2):
        assert reply(ada, path, revoke="", seen=first) == [("success", "The link no longer works.")]
    reply(ada, path, days=14, seen="")
    assert "it was kept" in reply(ada, path, revoke="", seen=first)[0][1]
    assert JoinLink.objects.exists()


@pytest.mark.browser
def test_an_admin_who_double_clicks_everything(visit, double_click, admin, member, reading):  # noqa: F811
    page = visit(admin, f"{PEOPLE}invite/")
    page.get_by_label("Paste names").fill("Zoë Lind <zoe@example.org>")
    page.get_by_role("button", name="Preview").click()
    double_click(page.get_by_role("button", name="Invite 1 person"))
    expect(page.get_by_text("nobody was invited twice")).to_be_visible()

    page.get_by_label("Mia Member").check()
    page.get_by_label("What to do").select_option("make_admin")
    double_click(page.get_by_role("button", name="Apply"))
    expect(page.get_by_text("1 person is now an admin.").first).to_be_visible()

    page.goto("/g/lab/leave/")
    double_click(page.get_by_role("button", name="Leave the group"))
    expect(page.get_by_text("You have left Language Lab.").first).to_be_visible()
    assert admin.group.roster_changes.count() == 2
