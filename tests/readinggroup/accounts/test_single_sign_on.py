"""The whole flow, against a small OpenID Connect provider on loopback."""

import base64
import hashlib
import json
import threading
import time
import uuid
from copy import deepcopy
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from django.test import Client

from readinggroup.accounts.models import User

from ..links import can_open, user_of


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        endpoints = {
            f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")
        }
        is_discovery = self.path == "/.well-known/openid-configuration"
        self.answer(
            {"issuer": url, "jwks_uri": url, **endpoints} if is_discovery else self.server.claims
        )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        if base64.urlsafe_b64encode(digest).decode().rstrip("=") != form["code"]:
            return self.send_error(400)
        claims = {
            "iss": self.server.url,
            "aud": "tests",
            "exp": time.time() + 60,
            "jti": str(uuid.uuid4()),
        }
        token = jwt.encode(claims | self.server.claims, "k" * 32)
        return self.answer({"access_token": "a", "token_type": "Bearer", "id_token": token})

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def provider_settings(settings):
    settings.SOCIALACCOUNT_PROVIDERS = deepcopy(settings.SOCIALACCOUNT_PROVIDERS)
    return settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"][0]["settings"]


@pytest.fixture
def sign_in(provider_settings, client, db):
    """sign_in(**claims) goes to the provider and back, and returns the page that follows."""
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url = provider_settings["server_url"] = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def there_and_back(back_in=client, **claims):
            server.claims = {"sub": "42", "email_verified": True} | claims
            there = client.post("/sign-in/sso/", {"next": "/g/lab/people/"}).url
            asked = dict(parse_qsl(urlsplit(there).query))
            assert asked["redirect_uri"] == "http://testserver/sign-in/sso/callback/"
            # The challenge serves as the code, so that the provider need remember nothing.
            answer = {"state": asked["state"], "code": asked["code_challenge"]}
            return back_in.get(asked["redirect_uri"], answer, follow=True)

        yield there_and_back
        server.shutdown()


def test_someone_invited_signs_up_and_returns_to_the_task(sign_in, client, group):
    group.members.create(name="zoe", email="zoe@example.org")
    page = sign_in(email="Zoe@example.org", name="Zoë Lind")
    assert page.redirect_chain == [("/g/lab/people/", 302)]
    assert can_open(client, group)
    assert group.members.get().name == "Zoë Lind"


def test_an_account_is_found_by_its_address(sign_in, client, member):
    sign_in(email=member.email)
    assert user_of(client) == member.user


def test_sign_up_is_closed_to_the_uninvited(sign_in):
    assert "not on any roster" in sign_in(email="who@example.org").text
    assert not User.objects.exists()


def test_an_unverified_address_counts_only_in_a_trusted_domain(
    sign_in, client, member, provider_settings
):
    assert "did not vouch" in sign_in(email=member.email, email_verified=False).text
    assert user_of(client) is None
    provider_settings["verified_email"] = ["example.org"]
    sign_in(email=member.email, email_verified=None)
    assert user_of(client) == member.user


def test_a_token_for_another_site_is_refused(sign_in, client, member):
    assert "did not finish" in sign_in(email=member.email, aud="another").text
    assert user_of(client) is None


def test_the_answer_works_only_in_the_browser_that_asked(sign_in, member):
    other = Client()
    assert "did not finish" in sign_in(back_in=other, email=member.email).text
    assert user_of(other) is None


def test_a_provider_that_cannot_be_asked_is_explained(client, db):
    assert "did not finish" in client.post("/sign-in/sso/", follow=True).text
