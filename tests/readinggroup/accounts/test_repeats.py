"""A form that arrives twice, with the cookies of before or after its first reply."""

from copy import deepcopy
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from readinggroup.accounts import repeats
from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.accounts.models import ApiToken, Session, StoredReply, User
from readinggroup.accounts.tasks import tidy
from readinggroup.groups.models import Group

from ..links import code_in, form_on, link_in, user_of

PASSWORD = "seven blue herons"


@pytest.fixture
def laptop():
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def mia(laptop, member):
    laptop.post(*form_on(laptop, make_sign_in_link(member.email), "Sign in"))
    return laptop


@pytest.fixture(params=["first reply dropped", "first reply kept"])
def twice(request, laptop):
    """twice(path, button, **typed) presses it twice, and is the page that the second leads to."""

    def press(path, button, **typed):
        action, fields = form_on(laptop, path, button)
        before = deepcopy(laptop.cookies)
        laptop.post(action, fields | typed)
        if request.param == "first reply dropped":
            laptop.cookies = before
        return laptop.post(action, fields | typed, follow=True)

    return press


def test_asking_for_a_code_and_typing_it(twice, laptop, member, deliver):
    twice("/sign-in/?next=/g/lab/people/", "Mail me a code instead", email=member.email)
    [mail] = deliver()
    page = twice("/sign-in/code/", "Sign in", code=code_in(mail))
    assert page.redirect_chain == [("/g/lab/people/", 302)]
    assert user_of(laptop) == Session.objects.get().user == member.user


def test_setting_a_password_and_signing_in_with_it(twice, mia, member):
    assert "password is set" in twice("/account/password/", "Set password", password=PASSWORD).text
    assert twice("/account/", "Sign out").text.count("You are signed out") == 1
    twice("/sign-in/", "Sign in", email=member.email, password=PASSWORD)
    assert user_of(mia) == Session.objects.get().user == member.user


def test_changing_address(twice, mia, deliver):
    twice("/account/address/", "Mail the link", email="new@example.org")
    [mail] = deliver()
    assert "Your address is now new@example.org" in twice(link_in(mail), "Use this address").text
    assert len(deliver()) == 1


def test_deleting_the_account(twice, mia):
    page = twice("/account/delete/", "Delete my account", writing="removed", understood="on")
    assert "Your account is deleted" in page.text
    assert "signed-out.js" in page.text


def test_starting_a_group_but_a_fresh_page_starts_another(twice, mia):
    User.objects.update(is_site_admin=True)
    for slug in ("club", "club-2"):
        page = twice("/groups/new/", "Create the group", name="Club")
        assert page.redirect_chain == [(f"/g/{slug}/people/invite/", 302)]
    assert Group.objects.count() == 3


def works(token):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code


def test_making_a_token_but_a_fresh_page_makes_another(twice, mia):
    pages = [twice("/account/tokens/", "Make a token", name="Script") for _ in range(2)]
    tokens = {page.context["new_token"] for page in pages}
    assert ([works(token) for token in tokens], ApiToken.objects.count()) == ([200, 200], 2)


def test_sending_the_form_again_revives_no_revoked_token(mia):
    path, fields = form_on(mia, "/account/tokens/", "Make a token")
    token = mia.post(path, fields | {"name": "Script"}).context["new_token"]
    mia.post(*form_on(mia, path, "Revoke"))
    mia.post(path, fields | {"name": "Script"})
    assert works(token) == 401


def test_a_refused_form_is_refused_again(twice, member):
    assert "do not match" in twice("/sign-in/", "Sign in", email=member.email, password="x").text
    assert not StoredReply.objects.exists()


class TestASpentLink:
    @pytest.fixture
    def spent(self, laptop, member):
        """Its form, and the cookies that went with it."""
        form = form_on(laptop, make_sign_in_link(member.email), "Sign in")
        cookies = deepcopy(laptop.cookies)
        laptop.post(*form)
        return form, cookies

    def test_works_in_no_other_browser(self, spent):
        (link, fields), _cookies = spent
        other = Client(enforce_csrf_checks=True)
        _path, own = form_on(other, "/sign-in/", "Sign in")
        own = {"csrfmiddlewaretoken": own["csrfmiddlewaretoken"]}
        assert [other.post(link, each).status_code for each in (fields, own)] == [403, 410]
        assert user_of(other) is None

    def test_does_not_undo_signing_out(self, spent, laptop):
        form, cookies = spent
        laptop.post(*form_on(laptop, "/account/", "Sign out"))
        for each in (laptop.cookies, cookies):
            laptop.cookies = each
            laptop.post(*form)
            assert user_of(laptop) is None

    def test_is_forgotten_after_some_minutes(self, spent, laptop, time_machine):
        form, laptop.cookies = spent
        time_machine.move_to(timezone.now() + timedelta(minutes=6))
        assert laptop.post(*form).status_code == 410
        tidy()
        assert not StoredReply.objects.exists()

    def test_lets_no_other_form_past_the_csrf_check(self, spent, laptop):
        (_link, fields), _cookies = spent
        assert laptop.post("/account/password/", fields | {"password": PASSWORD}).status_code == 403
        assert not user_of(laptop).has_password


def test_a_first_click_whose_process_died_holds_nobody_up_for_good(laptop, member, monkeypatch):
    form = form_on(laptop, "/sign-in/", "Mail me a code instead")
    form[1]["email"] = member.email
    laptop.post(*form)
    StoredReply.objects.update(location="", cookies=[])
    monkeypatch.setattr(repeats, "PATIENCE_SECONDS", 0.1)
    assert laptop.post(*form).url == "/sign-in/code/"


class TestSigningInFromTwoTabs:
    @pytest.fixture
    def forms(self, laptop, member, deliver):
        """The forms of four tabs, each of which would sign Mia in."""
        page = "/sign-in/?next=/g/lab/people/"
        action, fields = form_on(laptop, page, "Mail me a code instead")
        laptop.post(action, fields | {"email": member.email})
        [mail] = deliver()
        code_page, with_code = form_on(laptop, "/sign-in/code/", "Sign in")
        return [
            *(form_on(laptop, link_in(mail), "Sign in") for _ in range(2)),
            (code_page, with_code | {"code": code_in(mail)}),
            (action, form_on(laptop, page, "Sign in")[1] | {"email": member.email}),
        ]

    def test_the_others_simply_go_on(self, laptop, forms, deliver):
        assert {laptop.post(*form).url for form in forms} == {"/g/lab/people/"}
        assert (Session.objects.count(), deliver()) == (1, [])

    def test_but_not_for_someone_else(self, laptop, forms, peer):
        laptop.post(*form_on(laptop, make_sign_in_link(peer.email), "Sign in"))
        assert {laptop.post(*form).status_code for form in forms} == {403}
        assert user_of(laptop) == peer.user

    def test_and_a_link_without_its_token_is_not_spent(self, mia, member):
        link = make_sign_in_link(member.email)
        assert (
            Client(enforce_csrf_checks=True).post(link, {"email": member.email}).status_code == 403
        )
        assert mia.post(f"{link}?next=//example.com", {"email": member.email}).url == "/"
        assert Client().get(link).status_code == 200
