"""Deleting an account reaches every address that it had, and every member that it was."""

import io
import re

import pytest
from django.test import Client
from django.utils import timezone

from posts.actions import publish_post
from posts.archive.leaving.actions import delete_account
from readinggroup.accounts.actions import claim_account, prove_address, request_sign_in_mail
from readinggroup.accounts.models import User
from readinggroup.accounts.own_account import request_new_address
from readinggroup.groups.invitation_links import Route, make_link
from readinggroup.groups.roster.actions import leave_group
from readinggroup.outbox.models import Bounce, Message
from tests import cast
from tests.readinggroup.links import change_address

from ..moving.term import entries_of, whole_database

OLD, NEW = "mia@example.org", "mia@example.net"


def leave_traces(member, admin, address):
    cast.make_post(member, f"I am Mia Member, on alpacas, at {address}.")
    cast.make_post(admin, f"Ask @Mia Member, or {address}.")
    request_sign_in_mail(email=address, destination="/", network="")
    Bounce.objects.create(address=address, reason="Full")


def traces():
    return re.findall(r".{0,40}\bmia\b.{0,20}", whole_database(), re.IGNORECASE)


@pytest.mark.parametrize("remove_writing", [False, True])
def test_an_earlier_address_is_nowhere(member, admin, remove_writing):
    leave_traces(member, admin, OLD)
    request_new_address(user=member.user, email="mia@mistyped.example", network="")
    Bounce.objects.create(address="mia@mistyped.example", reason="No such domain")
    delete_account(user=change_address(member.user, NEW), remove_writing=remove_writing)
    assert traces() == []


@pytest.mark.parametrize("remove_writing", [False, True])
@pytest.mark.parametrize("way_back", ["new address", "second account", *Route])
def test_someone_who_left_and_came_back_under_a_new_address_is_nowhere(
    member, admin, group, signed_in, remove_writing, way_back
):
    leave_traces(member, admin, OLD)
    leave_group(actor=member)
    again, user = group.members.create(name="Mia Member", email=NEW), member.user
    if way_back == "second account":
        Client().post(make_link(again, Route.COPIED), {"name": "Mia", "password": "nine grey owls"})
    if way_back != Route.COPIED:  # Which proves nothing of the address.
        cast.make_post(admin, f"Or try {NEW}.")
    if isinstance(way_back, Route):
        signed_in(user).post(make_link(again, way_back), {"with_account": ""})
    else:
        user = change_address(user, NEW)
    client = signed_in(user)
    assert user.members.current().get() == (again if way_back == "second account" else member)
    download = entries_of(io.BytesIO(client.get("/account/writing/").getvalue()))
    assert b"alpacas" in b"".join(download.values())

    delete_account(user=user, remove_writing=remove_writing)
    assert traces() == []
    assert ("alpacas" in whole_database()) != remove_writing


def test_an_address_goes_from_every_line_that_others_typed(member, peer, group, signed_in):
    line = f"Ask {OLD}"
    post = publish_post(actor=peer, kind="note", text="On wool.", title=line, takeaway=line)
    post.revisions.create(title=line, takeaway=line, written_at=timezone.now())
    details = {"title": line, "takeaway": "Süß", "group_only": True}
    draft = peer.drafts.create(kind="note", details=details, saved_at=timezone.now())
    fields = ("speaker", "abstract", "bio", "place", "cancel_reason")
    cast.make_reading(group, leader=peer, **dict.fromkeys(fields, line))
    group.description = line
    group.save()
    reader = signed_in(peer)
    assert OLD in reader.get("/g/lab/search/?q=wool").text

    delete_account(user=member.user, remove_writing=False)
    assert traces() == []
    assert "Ask Former member" in reader.get("/g/lab/search/?q=wool").text
    assert "Ask Former member" not in reader.get("/g/lab/search/?q=mia").text
    draft.refresh_from_db()
    assert draft.details == details | {"title": "Ask Former member"}


def test_an_address_that_only_the_roster_had_goes_from_their_own_writing(group, admin):
    unproved = User.objects.create(unproved_email=OLD)
    member = cast.make_member(group, "Mia Member", user=unproved, email=OLD)
    cast.make_post(member, f"Write to {OLD.upper()}, or {admin.email}.")
    Bounce.objects.create(address=OLD, reason="Full")
    delete_account(user=change_address(unproved, NEW), remove_writing=False)
    assert traces() == []
    assert member.posts.get().text == f"Write to Former member, or {admin.email}."


@pytest.mark.parametrize("arrive", [claim_account, prove_address])
def test_the_next_owner_of_an_address_keeps_what_is_theirs(member, admin, outsider, arrive):
    cast.make_post(member, f"I was {OLD}.")
    user = change_address(member.user, NEW)
    theirs = outsider.group.members.create(name="Mia Next", email=OLD)
    arrive(OLD)
    post = cast.make_post(admin, f"The new Mia is {OLD}.")
    request_sign_in_mail(email=OLD, destination="/", network="")
    Bounce.objects.create(address=OLD, reason="Full")

    delete_account(user=user, remove_writing=False)
    theirs.refresh_from_db()
    assert (theirs.name, admin.posts.get().text) == ("Mia Next", post.text)
    assert [each.kind for each in Message.objects.filter(to=OLD)] == ["sign_in_code"]
    assert Bounce.objects.exists()
    assert member.posts.get().text == "I was Former member."
