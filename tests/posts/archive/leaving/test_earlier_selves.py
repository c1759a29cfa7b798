"""Deleting an account reaches every address that it had, and every member that it was."""

import io
import re

import pytest

from posts.archive.leaving.actions import delete_account
from readinggroup.accounts.actions import claim_account, prove_address, request_sign_in_mail
from readinggroup.accounts.models import User
from readinggroup.accounts.own_account import request_new_address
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
@pytest.mark.parametrize("rejoins", [False, True])
def test_the_member_who_left_is_dealt_with_like_the_one_who_came_back(
    member, admin, group, signed_in, remove_writing, rejoins
):
    leave_traces(member, admin, OLD)
    leave_group(actor=member)
    again = group.members.create(name="Mia Member", email=NEW)
    client = signed_in(user := change_address(member.user, NEW))
    if rejoins:
        client.get("/g/lab/")
    assert list(user.members.all()) == ([again] if rejoins else [])
    download = entries_of(io.BytesIO(client.get("/account/writing/").getvalue()))
    assert b"alpacas" in b"".join(download.values())

    delete_account(user=user, remove_writing=remove_writing)
    assert traces() == []
    assert ("alpacas" in whole_database()) != remove_writing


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
