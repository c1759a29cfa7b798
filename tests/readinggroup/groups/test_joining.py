from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from readinggroup.groups.join_links import open_join_link
from readinggroup.groups.joining import answer_requests
from readinggroup.groups.roster.actions import (
    remove_members,
    restore_members,
    set_admin,
    set_taking_part,
)
from readinggroup.groups.roster.importing import import_roster
from readinggroup.groups.roster.reading import read_roster

from ..links import can_open, change_address, form_on, link_in, user_of

SIGN_UP = {"name": "Zoë Lind", "email": "zoe@example.org", "password": "seven blue herons"}


@pytest.fixture
def open_link(admin):
    return open_join_link(actor=admin, days=7, needs_approval=False).url


@pytest.fixture
def no_proof(settings):
    settings.MAIL_IS_SET_UP, settings.OIDC_URL = False, ""


@pytest.fixture
def answer(admin, signed_in):
    def press(button):
        ticked = list(admin.group.join_requests.values_list("pk", flat=True))
        fields = {"ticked": ticked, button: ""}
        return signed_in(admin).post("/g/lab/people/requests/", fields, follow=True)

    return press


def test_a_stranger_proves_their_address_asks_and_is_let_in(
    client, admin, signed_in, deliver, answer
):
    page = signed_in(admin).get("/g/lab/people/join-link/")
    assert page.context["form"]["needs_approval"].value()
    link = open_join_link(actor=admin, days=7, needs_approval=True).url
    client.post(client.get(link).url, {"email": "zoe@example.org"})
    client.post(client.post(link_in(deliver()[0])).url, {"name": "Zoë Lind"})
    assert not can_open(client, admin.group)
    [notice] = deliver()
    assert (notice.to, "Zoë Lind (zoe@example.org)" in notice.body) == ([admin.email], True)

    answer("let_in")
    assert can_open(client, admin.group)
    assert [mail.to for mail in deliver()] == [["zoe@example.org"]]


def test_someone_declined_stays_out(admin, outsider, signed_in, answer):
    client = signed_in(outsider)
    client.post(open_join_link(actor=admin, days=7, needs_approval=True).url, {"name": "Oz"})
    answer("decline")
    assert not can_open(client, admin.group)
    assert not admin.group.join_requests.exists()


def test_an_open_link_lets_people_in_but_not_someone_removed(
    admin, member, outsider, open_link, signed_in
):
    remove_members(actor=admin, members=[member])
    for person, gets_in in ((outsider, True), (member, False)):
        client = signed_in(person)
        client.post(open_link, {"name": person.name})
        assert can_open(client, admin.group) == gets_in


def test_a_link_expires_and_can_be_revoked(client, admin, open_link, signed_in, deliver):
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert Client().get(open_link).status_code == 410
    client.post(client.get(open_link).url, {"email": "zoe@example.org"})
    [mail] = deliver()
    signed_in(admin).post("/g/lab/people/join-link/", {"revoke": ""})
    assert client.get(open_link).status_code == 410
    assert "not on any roster" in client.post(link_in(mail)).text


@pytest.mark.usefixtures("no_proof")
def test_without_mail_people_sign_up_with_a_password(client, admin, open_link):
    client.post(open_link, SIGN_UP)
    assert can_open(client, admin.group)
    assert admin.group.members.get(name="Zoë Lind").user.email is None


@pytest.mark.usefixtures("no_proof")
def test_naming_an_invited_admins_address_gives_nothing(client, admin, invite, open_link, answer):
    place = invite(admin)
    set_admin(actor=admin, members=[place], is_admin=True)
    client.post(open_link, SIGN_UP)
    assert not can_open(client, admin.group)
    answer("let_in")
    assert client.get("/g/lab/settings/").status_code == 403


@pytest.mark.usefixtures("no_proof")
def test_naming_a_members_address_never_takes_their_place(client, member, open_link, answer):
    client.post(open_link, SIGN_UP | {"email": member.email})
    assert "Another account" in answer("let_in").text
    assert not can_open(client, member.group)


@pytest.fixture
def asking(admin, outsider, signed_in, deliver):
    """The browser of an outsider who has asked to join."""
    client = signed_in(outsider)
    client.post(open_join_link(actor=admin, days=7, needs_approval=True).url, {"name": "Oz"})
    deliver()
    return client


def test_someone_declined_is_told_and_may_ask_again(asking, admin, outsider, answer, deliver):
    answer("decline")
    [mail] = deliver()
    assert (mail.to, "has declined" in mail.body) == ([outsider.email], True)
    link = admin.group.join_link.url
    assert all("has declined" in asking.get(page).text for page in ("/groups/", link))
    asking.post(link, {"name": "Oz"})
    assert "has declined" not in asking.get("/groups/").text


@pytest.mark.usefixtures("no_proof")
def test_an_unproved_address_is_told_on_the_page_alone(client, admin, answer, deliver, settings):
    client.post(open_join_link(actor=admin, days=7, needs_approval=True).url, SIGN_UP)
    answer("decline")
    settings.MAIL_IS_SET_UP = True
    assert deliver() == []
    assert "has declined" in client.get("/").text


def test_letting_in_keeps_the_role_that_the_roster_gave(asking, admin, outsider, answer):
    import_roster(actor=admin, roster=read_roster(f"name,email,role\nOz,{outsider.email},TA"))
    oz = admin.group.members.get(email=outsider.email)
    set_admin(actor=admin, members=[oz], is_admin=True)
    answer("let_in")
    oz.refresh_from_db()
    assert (oz.user, oz.takes_part, oz.is_admin) == (outsider.user, False, True)


@pytest.mark.parametrize("takes_part", [True, False])
def test_letting_someone_back_in_keeps_what_they_owed(
    admin, member, open_link, signed_in, answer, takes_part
):
    set_taking_part(actor=admin, members=[member], takes_part=takes_part)
    remove_members(actor=admin, members=[member])
    signed_in(member).post(open_link, {"name": member.name})
    answer("let_in")
    member.refresh_from_db()
    assert (member.removed_at, member.takes_part) == (None, takes_part)


def test_getting_in_another_way_ends_the_request(
    asking, admin, member, outsider, invite, signed_in
):
    remove_members(actor=admin, members=[member])
    signed_in(member).post(admin.group.join_link.url, {"name": member.name})
    assert admin.group.join_requests.count() == 2
    restore_members(actor=admin, members=[member])
    invite(admin, outsider.email)
    assert can_open(asking, admin.group)
    assert not admin.group.join_requests.exists()


@pytest.mark.parametrize("let_in", [True, False])
def test_a_request_keeps_its_first_answer(asking, admin, deliver, let_in):
    requests = list(admin.group.join_requests.all())
    for each in (let_in, let_in, not let_in):
        answer_requests(actor=admin, requests=requests, let_in=each)
    assert (can_open(asking, admin.group), len(deliver())) == (let_in, 1)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("Let in", "Let in", "Let in: Oz."),
        ("Decline", "Decline", "Declined: Oz."),
        ("Let in", "Decline", "Not declined, since an admin had let them in: Oz."),
        ("Decline", "Let in", "Not let in, since an admin had declined them: Oz."),
    ],
)
def test_an_answer_from_an_older_page_says_what_happened(
    asking, admin, signed_in, first, second, words
):
    client = signed_in(admin)
    for form in [form_on(client, "/g/lab/people/", button) for button in (first, second)]:
        page = client.post(*form, follow=True)
    assert words in page.text


@pytest.mark.parametrize("declines_first", [True, False])
def test_an_import_answers_the_request(asking, admin, outsider, invite, deliver, declines_first):
    requests = list(admin.group.join_requests.all())
    if declines_first:
        answer_requests(actor=admin, requests=requests, let_in=False)
    invite(admin, outsider.email)
    assert not admin.group.join_requests.exists()
    answer_requests(actor=admin, requests=requests, let_in=False)
    [mail] = deliver()
    assert "declined" not in mail.body + asking.get("/groups/").text
    assert can_open(asking, admin.group)


def test_so_does_changing_to_an_invited_address(asking, admin, outsider, invite, answer):
    invite(admin)
    change_address(outsider.user, "zoe@example.org")
    assert "Not declined" in answer("decline").text
    assert can_open(asking, admin.group)


@pytest.mark.usefixtures("no_proof")
def test_an_import_lets_in_nobody_who_only_names_the_address(client, admin, invite):
    client.post(open_join_link(actor=admin, days=7, needs_approval=True).url, SIGN_UP)
    invite(admin)
    assert not can_open(client, admin.group)
    assert admin.group.join_requests.exists()


def test_the_same_link_asked_for_twice_is_one_link(admin, open_link, time_machine):
    assert open_join_link(actor=admin, days=7, needs_approval=False).url == open_link
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    renewed = open_join_link(actor=admin, days=7, needs_approval=False).url
    guarded = open_join_link(actor=admin, days=7, needs_approval=True).url
    assert len({open_link, renewed, guarded}) == 3


@pytest.mark.usefixtures("no_proof")
def test_signing_up_again_finds_the_account_only_with_its_password(open_link):
    laptop, phone, stranger = Client(), Client(), Client()
    laptop.post(open_link, SIGN_UP)
    phone.post(open_link, SIGN_UP)
    stranger.post(open_link, SIGN_UP | {"password": "nine grey owls"})
    assert user_of(laptop) == user_of(phone) != user_of(stranger)
