import pytest
from django.test import Client

from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.accounts.models import ApiToken, User
from readinggroup.accounts.own_account import request_new_address

from ..links import can_open, code_in, form_on, link_in, user_of


@pytest.fixture
def mia(client, member):
    """A browser in which the member has just signed in."""
    client.post(make_sign_in_link(member.email))
    return client


def test_a_new_name_and_zone_show_in_the_group(mia, member):
    mia.post("/account/", {"name": "Mia Moss", "time_zone": "Asia/Tokyo"})
    member.refresh_from_db()
    assert (member.name, member.zone.key) == ("Mia Moss", "Asia/Tokyo")


def test_a_new_password_ends_the_other_logins(mia, member, signed_in):
    other = signed_in(member)
    assert "too common" in mia.post("/account/password/", {"password": "password"}).text
    mia.post("/account/password/", {"password": "seven blue herons"})
    assert (user_of(mia), user_of(other)) == (member.user, None)


def test_other_logins_can_be_ended(mia, member, peer, signed_in):
    other, peers = signed_in(member), signed_in(peer)
    assert "1 other browser" in mia.get("/account/").text
    mia.post("/account/end-other-logins/")
    assert (user_of(mia), user_of(other), user_of(peers)) == (member.user, None, peer.user)


@pytest.mark.parametrize("path", ["/account/password/", "/account/address/"])
def test_an_old_login_must_sign_in_again_to_change_the_way_in(signed_in, member, path):
    fields = {"password": "seven blue herons", "email": "new@example.org"}
    assert signed_in(member).post(path, fields).url == f"/sign-in/?next={path}"


def test_an_address_changes_only_once_it_is_confirmed(mia, member, outsider, deliver):
    outsider.group.members.create(name="Mia", email="new@example.org")
    mia.post("/account/address/", {"email": "New@example.org"})
    [mail] = deliver()
    mia.get(link_in(mail))
    assert (mail.to, user_of(mia).email) == (["new@example.org"], "mia@example.org")
    assert not can_open(mia, outsider.group)

    mia.post(link_in(mail))
    member.refresh_from_db()
    assert member.email == user_of(mia).email == "new@example.org"
    assert can_open(mia, outsider.group)
    assert [notice.to for notice in deliver()] == [["mia@example.org"]]


def test_an_invitation_to_the_new_address_leaves_one_place(mia, member, group, deliver):
    group.members.create(name="Mia again", email="new@example.org")
    mia.post("/account/address/", {"email": "new@example.org"})
    mia.post(link_in(deliver()[0]))
    assert list(group.members.current().values_list("pk", "email")) == [
        (member.pk, "new@example.org")
    ]


def test_only_the_account_that_asked_can_confirm(mia, peer, signed_in, deliver):
    mia.post("/account/address/", {"email": "new@example.org"})
    link = link_in(deliver()[0])
    assert Client().post(link).url.startswith("/sign-in/")
    assert "another account" in signed_in(peer).post(link).text
    assert user_of(mia).email == "mia@example.org"


def test_an_address_in_use_is_refused_only_to_whoever_reads_its_mail(mia, peer, deliver):
    assert mia.post("/account/address/", {"email": peer.email}).status_code == 302
    assert "account of its own" in mia.post(link_in(deliver()[0])).text


def test_a_token_is_shown_once_stored_hashed_and_revocable(mia, peer, signed_in):
    token = mia.post("/account/tokens/", {"name": "script"}).context["new_token"]

    def status():
        return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code

    assert token not in mia.get("/account/tokens/").text + str(ApiToken.objects.values().get())
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    signed_in(peer).post(revoke)
    assert status() == 200
    mia.post(revoke)
    assert status() == 401


def test_an_old_tab_changes_only_what_was_touched(mia, member):
    path, old_tab = form_on(mia, "/account/", "Save")
    mia.post(path, old_tab | {"name": "Mia Moss"})
    mia.post(path, old_tab | {"time_zone": "Asia/Tokyo"})
    member.refresh_from_db()
    assert (member.name, member.user.name, member.zone.key) == (
        "Mia Moss",
        "Mia Moss",
        "Asia/Tokyo",
    )


class TestConfirmingAnAddressInAnotherBrowser:
    @pytest.fixture
    def link(self, mia, deliver):
        mia.post("/account/address/", {"email": "new@example.org"})
        return link_in(deliver()[0])

    def test_asks_for_the_old_address_and_then_goes_on(self, link, member, deliver):
        phone = Client()
        page = phone.get(link, follow=True)
        assert "the address that you have used so far" in page.text
        phone.post(page.redirect_chain[-1][0], {"email": member.email})
        phone.post(phone.post(link_in(deliver()[0])).url)
        assert user_of(phone).email == "new@example.org"

    def test_answers_the_new_address_with_what_to_do(self, link, deliver):
        Client().post("/sign-in/", {"email": "new@example.org"})
        [mail] = deliver()
        assert (mail.to, link_in(mail)) == (["new@example.org"], link)
        assert "does not have this address yet" in mail.body

    def test_does_so_too_if_a_group_has_invited_that_address(self, link, outsider, deliver):
        outsider.group.members.create(name="Mia", email="new@example.org")
        phone = Client()
        phone.post(phone.get(link).url, {"email": "new@example.org"})
        [mail] = deliver()
        assert (mail.subject, link_in(mail)) == ("Confirm this address first", link)

        # Or anyone could keep an invited person out, by asking for their address.
        phone.post("/sign-in/code/", {"code": code_in(mail)})
        assert user_of(phone).email == "new@example.org"

    def test_gives_no_code_to_an_address_that_may_not_sign_in(self, link, deliver):
        Client().post("/sign-in/", {"email": "new@example.org"})
        assert "type this code" not in deliver()[0].body

    def test_works_by_code_for_someone_who_joined_by_a_copied_link(self, group, deliver):
        zoe = User.objects.create(unproved_email="zoe@example.org")
        group.members.create(user=zoe, name="Zoë", email="zoe@example.org")
        request_new_address(user=zoe, email="zoe@example.org", network="")
        phone = Client()
        phone.post(phone.get(link_in(deliver()[0])).url, {"email": "zoe@example.org"})
        page = phone.post(phone.post(link_in(deliver()[0])).url, follow=True)
        assert "Your address is now zoe@example.org" in page.text
        assert group.members.get().user == user_of(phone) == User.objects.get()
