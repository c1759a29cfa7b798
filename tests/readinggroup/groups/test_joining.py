from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from readinggroup.groups.joining import open_join_link
from readinggroup.groups.roster.actions import remove_members, set_admin

from ..links import can_open, link_in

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
