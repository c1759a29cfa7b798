"""Real double clicks on the ways in, against a slow site."""

import time

import pytest
from django.contrib.auth.signals import user_logged_in
from playwright.sync_api import expect

from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.accounts.models import Session, User
from readinggroup.groups.invitation_links import Route, make_link
from readinggroup.groups.join_links import open_join_link
from readinggroup.groups.models import Group
from readinggroup.groups.setting_up import make_set_up_link

from ..links import code_in

pytestmark = pytest.mark.browser

DELAY = 0.25
PASSWORD = "seven blue herons"


@pytest.fixture(params=["the work", "the reply", "the next page"])
def double_click(request, live_server, gated_server):
    """The second click comes while that is delayed. Each leaves the browser with other cookies."""
    server = live_server.thread.httpd
    app, methods = server.get_app(), []

    def wait_for_second_click():
        give_up_at = time.monotonic() + 5
        time.sleep(DELAY)
        while methods.count("POST") == 1 and time.monotonic() < give_up_at:
            time.sleep(0.01)

    def slow_app(environ, start_response):
        methods.append(environ["REQUEST_METHOD"])
        is_post, is_next_page = methods[-1] == "POST", methods[-2:] == ["POST", "GET"]
        response = app(environ, start_response)
        if {"the reply": is_post, "the next page": is_next_page}.get(request.param):
            wait_for_second_click()
        return response

    def slow_work(**kwargs):
        if request.param == "the work" and methods:
            wait_for_second_click()

    def click_twice(page, name):
        page.wait_for_load_state("networkidle")
        methods.clear()
        with page.expect_event("load"):
            # Timed inside the page, since Playwright would wait for the first reply.
            page.get_by_role("button", name=name, exact=True).evaluate(
                "button => { button.click(); setTimeout(() => button.click(), 200) }"
            )
        assert methods.count("POST") == 2

    server.set_app(slow_app)
    user_logged_in.connect(slow_work)
    yield click_twice
    user_logged_in.disconnect(slow_work)


def assert_one_login(page, path, address):
    expect(page).to_have_url(path)
    page.goto("/account/")
    expect(page.get_by_role("main")).to_contain_text(address)
    [user] = [user for user in User.objects.all() if user.address == address]
    assert Session.objects.get().user == user


def test_create_the_group(visit, double_click):
    page = visit(None, make_set_up_link())
    page.get_by_label("Your name").fill("Ada Admin")
    page.get_by_label("Your mail address").fill("ada@example.org")
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Name of the group").fill("Club")
    double_click(page, "Create the group")
    assert_one_login(page, "/g/club/people/invite/", "ada@example.org")
    assert Group.objects.count() == 1


@pytest.mark.parametrize("route", [*Route, "join link"])
def test_join(visit, double_click, admin, settings, route):
    settings.MAIL_IS_SET_UP, settings.OIDC_URL = False, ""
    if route == "join link":
        page = visit(None, open_join_link(actor=admin, days=7, needs_approval=False).url)
        page.get_by_label("Your mail address").fill("zoe@example.org")
    else:
        zoe = admin.group.members.create(name="Zoë", email="zoe@example.org")
        page = visit(None, make_link(zoe, route))
    page.get_by_label("Your name").fill("Zoë Lind")
    page.get_by_label("Choose a password").fill(PASSWORD)
    double_click(page, "Join")
    assert_one_login(page, "/g/lab/", "zoe@example.org")


def test_a_sign_in_link_and_then_a_password(visit, double_click, member):
    page = visit(None, make_sign_in_link(member.email))
    double_click(page, "Sign in")
    assert_one_login(page, "/g/lab/", member.email)

    page.goto("/account/password/")
    page.get_by_label("Choose a password").fill(PASSWORD)
    double_click(page, "Set password")
    assert_one_login(page, "/account/", member.email)


def test_a_sign_in_code(visit, double_click, member, deliver):
    page = visit(None, "/sign-in/")
    page.get_by_label("Your mail address").fill(member.email)
    page.get_by_role("button", name="Mail me a code").click()
    expect(page).to_have_url("/sign-in/code/")
    page.get_by_label("Code").fill(code_in(deliver()[0]))
    double_click(page, "Sign in")
    assert_one_login(page, "/g/lab/", member.email)
