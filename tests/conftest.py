import pytest
from django.core.cache import cache
from django.test import Client
from hypothesis import settings as hypothesis_settings

from posts.pages.fragments import forget_fragments
from readinggroup.groups import prepared

from . import cast
from .browser import browser, browser_page, gated_server, live_app, visit  # noqa: F401
from .reprs import _no_reprs  # noqa: F401

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _empty_caches():
    """Ids start again in each test, so one test's cached fragments would fit the next."""
    cache.clear()
    forget_fragments()


@pytest.fixture(autouse=True)
def _check_prepared_queries(monkeypatch):
    """Whenever compiled SQL is used again, it must be what building the query anew would give."""
    statement_for = prepared.statement_for

    def checked(key, build):
        statement = statement_for(key, build)
        assert statement.sql == prepared.Statement(build()).sql, key
        return statement

    monkeypatch.setattr(prepared, "statement_for", checked)


@pytest.fixture
def group(db):
    """A private seminar in New York."""
    return cast.make_group()


@pytest.fixture
def admin(group):
    """A professor, who owes nothing."""
    return cast.make_member(group, "Ada Admin", is_admin=True, takes_part_from=None)


@pytest.fixture
def leader(group):
    return cast.make_member(group, "Lee Leader")


@pytest.fixture
def member(group):
    return cast.make_member(group, "Mia Member")


@pytest.fixture
def peer(group):
    return cast.make_member(group, "Pat Peer")


@pytest.fixture
def outsider(db):
    """The admin of another group."""
    return cast.make_member(cast.make_group("other", name="Other Lab"), "Oz Out", is_admin=True)


@pytest.fixture
def reading(group, leader):
    """Announced, and meeting in five days."""
    return cast.make_reading(group, leader=leader)


@pytest.fixture
def signed_in():
    """signed_in(member or user) is a client with their session."""

    def client_for(person):
        client = Client()
        client.force_login(getattr(person, "user", person))
        return client

    return client_for


@pytest.fixture
def api():
    """api(member, "POST", "readings/1/claims", paper=...) calls the API with their token."""

    def call(member, method, path, **body):
        return getattr(Client(), method.lower())(
            f"/api/v1/{path}",
            body,
            content_type="application/json",
            headers={"Authorization": f"Bearer {cast.make_token(member.user)}"},
        )

    return call


@pytest.fixture
def deliver(db, mailoutbox):
    """deliver() sends what is due in the outbox, and returns the mail that went."""
    from readinggroup.outbox.tasks import deliver_due

    def send_due():
        mailoutbox.clear()
        deliver_due()
        return list(mailoutbox)

    return send_due
