"""Two web processes keep their caches while this one changes the data, and tells them nothing."""

import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from django.core.cache import cache
from django.db import connection
from django.test import Client

from posts import actions as writing
from posts.pages.fragments import forget_fragments
from posts.summary.actions import publish_summary
from readinggroup.accounts.own_account import change_profile
from readinggroup.groups.actions import change_group
from readinggroup.groups.models import Privacy
from readinggroup.groups.roster.actions import remove_members, set_admin
from readings.actions import change_claim, change_reading

from . import cast
from .site import new_site

pytestmark = [pytest.mark.site, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def webs(db, tmp_path, settings):
    name = connection.settings_dict["NAME"]
    server = urlsplit(os.environ.get("TEST_DATABASE_URL", ""))
    shared = {
        "DATABASE_URL": server._replace(path=name).geturl()
        if server.netloc
        else f"sqlite:///{name}",
        "READINGGROUP_DATA_DIR": str(tmp_path / "data"),
        **{name: value for name, value in os.environ.items() if "_OIDC_" in name},
        "READINGGROUP_SECRET_KEY": settings.SECRET_KEY,
        "READINGGROUP_URL": settings.SITE_URL,
        "READINGGROUP_WEB_PROCESSES": "1",
    }
    with ExitStack() as stack:
        sites = [stack.enter_context(new_site(tmp_path / each, **shared)) for each in "ab"]
        for site in sites:
            site.start("--only", "web")
        yield sites


@pytest.fixture
def group(db):
    return cast.make_group(privacy=Privacy.PUBLIC)


def words_and_links(html):
    body = BeautifulSoup(html, "html.parser").body
    links = [link["href"] for link in body("a", href=True)]
    return " ".join([*body.stripped_strings, *links])


def uncached(client, path):
    cache.clear()
    forget_fragments()
    return words_and_links(client.get(path, follow=True).content)


def served(site, client, path):
    session = client.cookies.get("sessionid")
    headers = {"Cookie": f"sessionid={session.value}"} if session else {}
    return words_and_links(site.request(path, headers=headers).read())


def test_no_process_shows_what_is_stale_or_hidden(webs, admin, member, peer, reading, signed_in):
    claim = cast.make_claim(reading, member, "Herding Cats", "First remark.")
    post = cast.make_post(member, "First words on herding.", reading=reading, paper=claim.paper)
    comment = cast.make_comment(peer, post, "First comment.")
    cast.make_comment(member, post, "Members' aside.", audience="group")
    summary = publish_summary(actor=admin, reading=reading)
    paths = ["/g/lab/", "/g/lab/posts/", post.get_absolute_url(), summary.get_absolute_url()]
    clients = {"admin": signed_in(admin), "peer": signed_in(peer), "visitor": Client()}

    def look():
        """What each viewer sees, once both processes are known to show just that."""
        pages = [(who, path) for who in clients for path in paths]
        truth = {(who, path): uncached(clients[who], path) for who, path in pages}
        # The admin fills one cache first, and the visitor the other.
        for site, order in zip(webs, [pages, pages[::-1]], strict=True):
            for who, path in order:
                assert served(site, clients[who], path) == truth[who, path], (who, path)
        return {who: " ".join(truth[who, path] for path in paths) for who in clients}

    def reword(**changes):
        post.refresh_from_db()
        same = {"text": post.text, "title": "", "takeaway": "", "paper": post.paper}
        writing.change_post(actor=member, post=post, **same | changes)

    seen = look()
    assert "First words" in seen["visitor"]
    assert "Members' aside" in seen["peer"]
    assert "Members' aside" not in seen["visitor"]

    reword(text="Second words on herding.")
    writing.change_comment(actor=peer, comment=comment, text="Second comment.")
    change_claim(actor=member, claim=claim, remark="Second remark.")
    change_reading(actor=admin, reading=reading, place="Second room")
    seen = look()
    assert all(f"Second {each}" in seen["peer"] for each in ["words", "comment", "remark", "room"])

    change_profile(user=member.user, name="Mia Renamed", time_zone="")
    change_profile(user=peer.user, name="Pat Renamed", time_zone="Asia/Tokyo")
    change_group(actor=admin, name="Renamed Lab")
    seen = look()
    assert "Mia Renamed" in seen["visitor"]
    assert "Mia Member" not in seen["visitor"]

    reword(group_only=True)
    writing.delete_writing(actor=peer, writing=comment)
    seen = look()
    assert "words on herding" in seen["peer"]
    assert "words on herding" not in seen["visitor"]
    assert "Second comment" not in seen["admin"]

    set_admin(actor=admin, members=[peer], is_admin=True)
    set_admin(actor=admin, members=[admin], is_admin=False)
    seen = look()
    assert "Group settings" in seen["peer"]
    assert "Group settings" not in seen["admin"]

    peer.refresh_from_db()
    remove_members(actor=peer, members=[admin])
    assert "words on herding" not in look()["admin"]

    writing.delete_writing(actor=member, writing=post)
    change_group(actor=peer, privacy=Privacy.PRIVATE)
    seen = look()
    assert "words on herding" not in seen["peer"]
    assert "Counting Sheep" not in seen["visitor"] + seen["admin"]
