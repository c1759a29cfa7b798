"""What ends logins, codes and links, and what must not."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection
from django.test import Client

from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.accounts.models import Session, User
from readinggroup.accounts.own_account import request_new_address, set_password

from ..links import code_in, link_in, user_of

PASSWORD = "seven blue herons"
OTHER_SECRET = "another secret " * 4


@pytest.fixture
def ask(deliver):
    """ask(address) is a browser that has asked for a code, and the mail that came."""

    def for_a_code(email):
        client = Client()
        client.post("/sign-in/", {"email": email})
        return client, deliver()[0]

    return for_a_code


@pytest.fixture(params=["on the page", "by the command"])
def change_password(request, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)
    if request.param == "on the page":
        return lambda user: set_password(user=user, password=PASSWORD)
    return lambda user: call_command("changepassword", user.email)


def test_a_new_secret_key_ends_every_login(member, signed_in, settings):
    before = signed_in(member)
    settings.SECRET_KEY = OTHER_SECRET
    assert user_of(before) is None
    assert "other browser" not in signed_in(member).get("/account/").text


def test_a_new_password_ends_logins_codes_and_links(
    member, peer, signed_in, ask, deliver, change_password
):
    login, peers_link = signed_in(member), make_sign_in_link(peer.email)
    asker, mail = ask(member.email)
    request_new_address(user=member.user, email="new@example.org", network="")
    links = [link_in(mail), link_in(deliver()[0]), make_sign_in_link(member.email)]

    change_password(member.user)
    member.user.refresh_from_db()
    assert user_of(login) is None
    assert "wrong or too old" in asker.post("/sign-in/code/", {"code": code_in(mail)}).text
    assert [signed_in(member).post(link).status_code for link in links] == [410] * 3
    assert Client().post(peers_link).status_code == 302


def test_the_password_of_an_unproved_account_ends_no_code_of_the_owner(member, ask):
    _asker, mail = ask(member.email)
    set_password(user=User.objects.create(unproved_email=member.email), password=PASSWORD)
    assert Client().post(link_in(mail)).status_code == 302


def test_using_a_code_ends_the_older_codes_and_links(member, ask):
    hosts_link = make_sign_in_link(member.email)
    (first, older), (second, newer) = ask(member.email), ask(member.email)
    second.post("/sign-in/code/", {"code": code_in(newer)})
    assert user_of(second) == member.user
    assert "wrong or too old" in first.post("/sign-in/code/", {"code": code_in(older)}).text
    assert {Client().post(link).status_code for link in (link_in(older), hosts_link)} == {410}


def test_a_stranger_cannot_end_a_link_by_asking_for_a_code(member, ask):
    link = make_sign_in_link(member.email)
    ask(member.email)
    assert Client().post(link).status_code == 302


def test_a_cookie_that_no_database_could_hold_is_no_login(client, db):
    assert client.get("/account/", headers={"Cookie": r'sessionid="abcd\000efgh"'}).url


class TestTheUpgrade:
    def upgrade(self):
        migration = import_module("readinggroup.accounts.migrations.0002_renew_login_hashes")
        migration.renew_login_hashes(apps, SimpleNamespace(connection=connection))

    def test_keeps_a_login_whose_password_was_since_set_or_rehashed(self, member, signed_in):
        client = signed_in(member)
        User.objects.update(password=make_password(PASSWORD))
        self.upgrade()
        assert user_of(client) == member.user

    def test_leaves_the_logins_of_a_backup_to_its_own_secret(self, member, signed_in, settings):
        signed_in(member)
        stored = Session.objects.get().session_data
        settings.SECRET_KEY = OTHER_SECRET
        self.upgrade()
        assert Session.objects.get().session_data == stored
