"""What an admin who has handled a copied link is left with."""

import re

import pytest
from django.test import Client

from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.groups.roster.actions import remove_members, set_admin
from tests import cast
from tests.readinggroup.links import can_open

FORM = {"name": "Zoë Lind", "password": "seven blue herons"}


@pytest.fixture
def copy_link(signed_in):
    def copy(admin, email):
        place = admin.group.members.create(name="Zoë Lind", email=email)
        page = signed_in(admin).get(f"/g/{admin.group.slug}/people/invited/{place.pk}/")
        return re.search(r'/place/[^"<\s]+', page.text)[0]

    return copy


def owner_of(email):
    client = Client()
    client.post(make_sign_in_link(email))
    return client


def test_inviting_someone_under_ones_own_address_reaches_none_of_their_groups(
    admin, outsider, copy_link
):
    zoe = Client()
    zoe.post(copy_link(admin, "ada.again@example.org"), FORM)
    zoe.post(copy_link(outsider, "zoe@example.org"))

    ada = owner_of("ada.again@example.org")
    assert [can_open(ada, admin.group), can_open(ada, outsider.group)] == [True, False]
    assert can_open(zoe, outsider.group)
    assert can_open(owner_of("zoe@example.org"), outsider.group)


def test_whoever_held_a_place_loses_its_feed_to_the_owner(admin, copy_link, client):
    client.post(copy_link(admin, "zoe@example.org"), FORM)
    feed = re.search(r"/g/lab/feed/[\w-]+/", client.get("/g/lab/feeds/").text)[0]
    assert Client().get(feed).status_code == 200
    owner_of("zoe@example.org")
    assert Client().get(feed).status_code == 404


@pytest.mark.parametrize("fate", ["removed", "no longer an admin"])
def test_a_former_admins_links_let_nobody_in(fate, admin, copy_link, client):
    other = cast.make_member(admin.group, "Rex Admin", is_admin=True)
    theirs, ours = copy_link(other, "zoe@example.org"), copy_link(admin, "lin@example.org")
    if fate == "removed":
        remove_members(actor=admin, members=[other])
    else:
        set_admin(actor=admin, members=[other], is_admin=False)
    assert [Client().post(link, FORM).status_code for link in (theirs, ours)] == [410, 302]


def test_an_account_from_a_copied_link_can_use_the_api(admin, copy_link, client, api):
    client.post(copy_link(admin, "zoe@example.org"), FORM)
    zoe = admin.group.members.get(email="zoe@example.org")
    assert api(zoe, "GET", "me").json()["email"] == "zoe@example.org"
