"""A refusal or a crash gets a page of the site's own, with a way on."""

from django.test import Client, RequestFactory
from django.views.defaults import server_error


def test_a_wrong_host_name(db, client):
    response = client.get("/sign-in/", headers={"Host": "not a host"})
    assert (response.status_code, "READINGGROUP_URL" in response.text) == (400, True)


def test_a_page_for_admins(member, signed_in):
    response = signed_in(member).get("/g/lab/settings/")
    assert response.status_code == 403
    assert "Only an admin" in response.text
    assert "Go to this week" in response.text


def test_a_form_from_before_the_last_sign_in(member):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member.user)
    response = client.post("/g/lab/away/")
    assert (response.status_code, "reload the page" in response.text) == (403, True)


def test_an_address_that_leads_nowhere(db, client):
    response = client.get("/nowhere/")
    assert (response.status_code, "Go to your groups" in response.text) == (404, True)


def test_a_crash_needs_no_database():
    assert "on our side" in server_error(RequestFactory().get("/")).text
