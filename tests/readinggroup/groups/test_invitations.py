from datetime import timedelta
from unittest.mock import Mock

import pytest
import time_machine
from django.contrib.auth.hashers import MD5PasswordHasher, get_hasher, make_password
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.accounts.models import User
from readinggroup.accounts.own_account import request_new_address
from readinggroup.groups.invitation_links import Route, make_link
from readinggroup.groups.models import Member
from readinggroup.groups.roster.actions import (
    correct_place,
    remove_members,
    resend_invitations,
    restore_members,
)
from readinggroup.groups.roster.importing import import_roster
from readinggroup.groups.roster.reading import read_roster
from tests import cast

from ..links import can_open, change_address, form_on, link_in, user_of

FORM = {"name": "Zoë L.", "password": "seven blue herons"}


def signs_in_by_password(email="zoe@example.org"):
    return Client().post("/sign-in/", {"email": email, **FORM}).status_code == 302


def test_a_mailed_invitation_lands_on_this_week_after_one_form(client, admin, invite, deliver):
    place = invite(admin)
    [mail] = deliver()
    assert "Ada Admin has invited you to Language Lab" in mail.body
    assert 'value="Zoë Lind"' in client.get(link_in(mail)).text
    assert not User.objects.filter(email=place.email).exists()

    assert client.post(link_in(mail), FORM).url == "/g/lab/"
    place.refresh_from_db()
    assert (place.name, place.user.email) == ("Zoë L.", "zoe@example.org")
    assert signs_in_by_password()
    assert client.get(link_in(mail)).url == "/g/lab/"


@pytest.mark.parametrize("route", Route)
def test_an_invitation_works_once_and_for_two_weeks(admin, invite, route):
    link = make_link(invite(admin), route)
    with time_machine.travel(timezone.now() + timedelta(days=15)):
        assert Client().post(link, FORM).status_code == 410
    assert "too short" in Client().post(link, FORM | {"password": "x"}).text
    assert [Client().post(link, FORM).status_code for _ in range(2)] == [302, 410]


@pytest.mark.parametrize("route", Route)
def test_removal_ends_an_invitation_for_good(admin, invite, route):
    place = invite(admin)
    link = make_link(place, route)
    remove_members(actor=admin, members=[place])
    restore_members(actor=admin, members=[place])
    assert Client().post(link, FORM).status_code == 410


class TestSomeoneWithAnAccount:
    def test_joins_by_opening_the_group(self, admin, outsider, invite, deliver, signed_in):
        place, client = invite(admin, outsider.email), signed_in(outsider)
        assert link_in(deliver()[0]) == "http://testserver/g/lab/"
        assert "You are invited" in client.get("/").text
        assert can_open(client, admin.group)
        place.refresh_from_db()
        assert place.user == outsider.user

    def test_has_its_calendar_only_after_joining(self, client, admin, outsider, invite, api):
        cast.make_reading(admin.group, "Goats")
        invite(admin, outsider.email)
        calendar = api(outsider, "GET", "me").json()["calendar_url"]
        assert "Goats" not in client.get(calendar).text
        assert api(outsider, "GET", "groups/lab/search", q="goats").status_code == 200
        assert "Goats" in client.get(calendar).text

    def test_keeps_the_place_on_changing_address(self, admin, outsider, invite, deliver, signed_in):
        place, client = invite(admin, outsider.email), signed_in(outsider)
        deliver()
        request_new_address(user=outsider.user, email="new@example.org", network="")
        client.post(link_in(deliver()[0]))
        assert can_open(client, admin.group)
        place.refresh_from_db()
        assert place.email == "new@example.org"

    def test_stays_out_once_removed(self, admin, outsider, invite, signed_in):
        remove_members(actor=admin, members=[invite(admin, outsider.email)])
        assert not can_open(signed_in(outsider), admin.group)

    def test_looks_like_anyone_else_until_then(self, admin, outsider, signed_in):
        import_roster(actor=admin, roster=read_roster(f"{outsider.email}, new@example.org"))
        assert can_open(signed_in(outsider), outsider.group)
        for place in admin.group.members.exclude(pk=admin.pk):
            assert (place.user, place.has_own_name) == (None, False)
            assert Client().get(make_link(place, Route.COPIED)).status_code == 200
        assert outsider.name not in signed_in(admin).get("/g/lab/people/").text

    @pytest.mark.parametrize("has_account", [True, False])
    def test_does_not_show_in_the_work_of_signing_in(self, admin, invite, monkeypatch, has_account):
        if has_account:
            User.objects.create(email="zoe@example.org", password=make_password("her own"))
        Client().post(make_link(invite(admin), Route.COPIED), FORM)
        monkeypatch.setattr(MD5PasswordHasher, "encode", hashing := Mock(wraps=get_hasher().encode))
        assert signs_in_by_password()
        assert hashing.call_count == 2


def test_a_copied_link_lets_a_signed_in_person_take_the_place(admin, outsider, invite, signed_in):
    place, client = invite(admin), signed_in(outsider)
    assert client.post(make_link(place, Route.COPIED)).url == "/g/lab/"
    place.refresh_from_db()
    assert (place.user, place.email) == (outsider.user, outsider.email)


def test_an_admin_who_tries_a_copied_link_does_not_spend_it(admin, invite, signed_in):
    link = make_link(invite(admin), Route.COPIED)
    assert "roster already" in signed_in(admin).post(link).text
    assert Client().get(link).status_code == 200


class TestAnAdminWhoUsesACopiedLink:
    def test_cannot_enter_an_account_or_keep_its_place(
        self, client, admin, outsider, invite, signed_in
    ):
        client.post(make_link(invite(admin, outsider.email), Route.COPIED), FORM)
        assert user_of(client).email is None
        assert not can_open(client, outsider.group)
        assert can_open(signed_in(outsider), admin.group)
        assert user_of(client) is None

    def test_cannot_pass_it_off_as_mailed(self, client, admin, invite):
        link = make_link(invite(admin), Route.COPIED).replace("/place/", "/invitation/")
        assert client.post(link, FORM).status_code == 410

    def test_cannot_turn_their_own_invitation_to_another_address(self, admin, invite, deliver):
        place = invite(admin, "ada.again@example.org")
        link = link_in(deliver()[0])
        correct_place(actor=admin, member=place, name="Zoë", email="zoe@example.org")
        assert Client().post(link, FORM).status_code == 410

    def test_reaches_no_other_group_of_that_address(self, client, admin, outsider, invite):
        invite(outsider)
        client.post(make_link(invite(admin), Route.COPIED), FORM)
        later = cast.make_member(cast.make_group("later"), "Lou Later", is_admin=True)
        invite(later)
        client.post("/sign-in/", {"email": "zoe@example.org", **FORM})
        opened = [can_open(client, each.group) for each in (admin, outsider, later)]
        assert opened == [True, False, False]

    @pytest.mark.parametrize("proof", ["invitation", "sign-in mail", "host"])
    def test_loses_everything_to_the_owner(self, client, admin, outsider, invite, deliver, proof):
        place = invite(admin)
        link = link_in(deliver()[0])
        client.post(make_link(place, Route.COPIED), FORM)
        token = cast.make_token(user_of(client))
        invite(outsider)
        deliver()

        zoe = Client()
        if proof == "sign-in mail":
            zoe.post("/sign-in/", {"email": "zoe@example.org"})
            link = link_in(deliver()[0])
        elif proof == "host":
            link = make_sign_in_link("zoe@example.org")
        zoe.post(link, {"name": "Zoë"})

        assert can_open(zoe, admin.group)
        assert can_open(zoe, outsider.group)
        assert user_of(client) is None
        assert not signs_in_by_password()
        call = Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"})
        assert call.status_code == 401


def test_an_unproved_account_can_confirm_another_address(client, admin, invite, deliver):
    place = invite(admin)
    client.post(make_link(place, Route.COPIED), FORM)
    deliver()
    client.post("/account/address/", {"email": "lind@example.org"})
    client.post(link_in(deliver()[0]))
    place.refresh_from_db()
    assert place.email == user_of(client).email == "lind@example.org"
    assert can_open(client, admin.group)


def test_someone_brought_back_at_once_gets_a_link_that_works(admin, invite, deliver, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    zoe = invite(admin)
    deliver()
    remove_members(actor=admin, members=[zoe])
    restore_members(actor=admin, members=[zoe])
    assert Client().post(link_in(deliver()[0]), FORM).url == "/g/lab/"


def test_resending_twice_sends_once_even_as_the_minute_turns(admin, invite, deliver, time_machine):
    zoe = invite(admin)
    deliver()
    time_machine.move_to((timezone.now() + timedelta(hours=1)).replace(second=59), tick=False)
    for _ in range(2):
        resend_invitations(actor=admin, members=[zoe])
        time_machine.shift(1)
    assert len(deliver()) == 1


def test_someone_who_joined_by_a_copied_link_is_told_of_the_mail_they_miss(
    client, admin, invite, deliver, settings
):
    client.post(make_link(invite(admin), Route.COPIED), FORM)
    deliver()
    settings.MAIL_IS_SET_UP = False
    assert "Confirm your address" not in client.get("/g/lab/").text
    settings.MAIL_IS_SET_UP = True
    assert '"/account/address/">Confirm your address' in client.get("/g/lab/").text

    client.post(*form_on(client, "/account/address/", "Mail the link"))
    client.post(link_in(deliver()[0]))
    assert can_open(client, admin.group)
    assert "Confirm your address" not in client.get("/g/lab/").text


class TestWithTwoInvitations:
    @pytest.fixture
    def links(self, admin, outsider, invite, deliver):
        invite(admin)
        invite(outsider)
        return [link_in(mail) for mail in deliver()]

    def joined(self):
        members = Member.objects.filter(name__startswith="Zoë").exclude(user=None)
        return sorted(members.values_list("group__slug", flat=True))

    def test_signing_in_accepts_none_and_opening_a_group_accepts_one(self, links, client, deliver):
        client.post("/sign-in/", {"email": "zoe@example.org"})
        assert client.post(link_in(deliver()[0]), follow=True).text.count("You are invited") == 2
        assert self.joined() == []
        client.get("/g/other/")
        assert self.joined() == ["other"]

    def test_a_mailed_link_accepts_its_own(self, links, client):
        client.post(links[0], FORM)
        assert self.joined() == ["lab"]
        assert client.get(links[1], follow=True).redirect_chain == [("/g/other/", 302)]
        assert self.joined() == ["lab", "other"]

    def test_the_other_link_then_signs_nobody_in(self, links, client):
        client.post(links[0], FORM)
        finder = Client()
        assert finder.post(links[1], FORM).url == "/sign-in/?next=/g/other/"
        assert (user_of(finder), self.joined()) == (None, ["lab"])

    def test_changing_address_accepts_none_and_takes_both_along(self, links, signed_in):
        zoe = change_address(cast.make_user("Zoe"), "lind@example.org")
        assert self.joined() == []
        assert {Client().post(link, FORM).status_code for link in links} == {410}
        assert signed_in(zoe).get("/").text.count("You are invited") == 2

    @pytest.mark.parametrize("command", ["sign_in_link", "api_token"])
    def test_the_host_accepts_all(self, links, command):
        call_command(command, "zoe@example.org")
        assert self.joined() == ["lab", "other"]

    def test_so_does_making_them_a_groups_admin(self, links):
        call_command("create_group", "new", "--name", "New", "--admin", "zoe@example.org")
        assert self.joined() == ["lab", "new", "other"]


def test_signing_in_does_not_accept_even_a_single_invitation(client, admin, invite, deliver):
    zoe = invite(admin)
    deliver()
    client.post("/sign-in/", {"email": zoe.email})
    assert "Open the group to join it" in client.post(link_in(deliver()[0]), follow=True).text
    zoe.refresh_from_db()
    assert zoe.user is None


def test_the_roster_shows_an_expired_invitation_until_it_is_sent_again(
    admin, invite, signed_in, settings, time_machine
):
    settings.MAIL_IS_SET_UP = True
    zoe, client = invite(admin), signed_in(admin)

    def warnings():
        page = client.get("/g/lab/people/").text
        return [words in page for words in ("Invitation expired", "Gets no mail")]

    assert warnings() == [False, False]
    time_machine.move_to(timezone.now() + timedelta(days=14))
    assert warnings() == [True, True]
    resend_invitations(actor=admin, members=[zoe])
    assert warnings() == [False, False]


def test_an_invitation_in_two_tabs_leads_to_the_group_from_both(admin, invite):
    client, link = Client(enforce_csrf_checks=True), make_link(invite(admin), Route.MAILED)
    tabs = [form_on(client, link, "Join") for _ in range(2)]
    assert [client.post(*tab).url for tab in tabs] == ["/g/lab/"] * 2
