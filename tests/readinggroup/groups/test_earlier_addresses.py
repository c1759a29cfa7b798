"""A group knows its people by their earlier addresses, which give a new owner nothing."""

import random
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from posts.archive.leaving.actions import delete_account
from readinggroup.accounts import models as accounts
from readinggroup.accounts.actions import claim_account, prove_address
from readinggroup.groups.invitation_links import Route, make_link
from readinggroup.groups.join_links import open_join_link
from readinggroup.groups.joining import answer_requests
from readinggroup.groups.models import Member
from readinggroup.groups.roster.actions import correct_place, remove_members, restore_members
from readinggroup.groups.roster.importing import import_roster
from readinggroup.groups.roster.reading import read_roster
from readings.actions import announce_reading
from tests import cast

from ..links import can_open, change_address

TOM, NEW = "tom@example.org", "tom@example.net"


def holders(plan):
    return {person.email: holder for person, holder in plan.recognised.items()}


@pytest.fixture
def tom(group):
    return cast.make_member(group, "Tom Wit")


@pytest.fixture
def paste(admin):
    return lambda text, **more: import_roster(actor=admin, roster=read_roster(text), **more)


@pytest.fixture
def gets_in(admin, signed_in):
    """Whether a user gets in by a join link that asks for no approval."""
    link = open_join_link(actor=admin, days=7, needs_approval=False).url

    def by_the_link(user):
        client = signed_in(user)
        client.post(link, {"name": "Somebody"})
        return can_open(client, admin.group)

    return by_the_link


def test_the_same_list_after_changes_of_address_changes_nothing(admin, member, tom, paste, deliver):
    remove_members(actor=admin, members=[tom])
    change_address(tom.user, NEW)
    change_address(change_address(member.user, "mia@example.net"), "mia@example.com")
    deliver()
    before = list(Member.objects.order_by("pk").values())

    plan = paste(f"mia@example.org\n{TOM}")
    assert (plan.new, holders(plan)) == ([], {"mia@example.org": member, TOM: tom})
    assert (list(Member.objects.order_by("pk").values()), deliver()) == (before, [])


def test_nor_does_it_after_a_copied_link_was_taken_with_another_address(
    admin, outsider, invite, paste, signed_in
):
    zoe = invite(admin)
    signed_in(outsider).post(make_link(zoe, Route.COPIED))
    assert holders(paste("zoe@example.org")) == {"zoe@example.org": zoe}


def test_nor_after_an_admin_corrected_an_address(admin, invite, paste, deliver):
    zoe = invite(admin, "zoe@exmaple.org")
    correct_place(actor=admin, member=zoe, name=zoe.name, email="zoe@example.org")
    deliver()
    assert (holders(paste("zoe@exmaple.org")), deliver()) == ({"zoe@exmaple.org": zoe}, [])


@pytest.mark.parametrize("has_joined", [True, False])
def test_someone_removed_needs_approval_under_a_new_address(admin, invite, gets_in, has_joined):
    tom = invite(admin, TOM)
    user = (prove_address if has_joined else claim_account)(TOM)
    remove_members(actor=admin, members=[tom])
    assert not gets_in(change_address(user, NEW))
    assert admin.group.join_requests.get().user == user


@pytest.mark.parametrize("address", [TOM, NEW])
def test_a_deleted_account_is_known_by_each_address(admin, tom, paste, gets_in, address, settings):
    remove_members(actor=admin, members=[tom])
    delete_account(user=change_address(tom.user, NEW), remove_writing=False)
    assert not admin.group.address_hashes.exclude(member=None).exists()
    settings.SECRET_KEY = "another secret " * 4

    assert holders(paste(address)) == {address: None}
    again = claim_account(address)
    assert not gets_in(again)
    assert not gets_in(change_address(again, "third@example.org"))
    answer_requests(actor=admin, requests=list(admin.group.join_requests.all()), let_in=True)
    assert again.members.get() != tom


def test_each_group_hashes_an_address_differently(tom, outsider):
    cast.make_member(outsider.group, "Tom Wit", user=tom.user)
    change_address(tom.user, NEW)
    assert tom.address_hashes.get().digest != outsider.group.address_hashes.get().digest


@pytest.mark.parametrize("is_removed", [True, False])
def test_the_next_owner_gets_neither_the_member_nor_their_mail(
    admin, tom, paste, signed_in, deliver, reading, is_removed
):
    if is_removed:
        remove_members(actor=admin, members=[tom])
    change_address(tom.user, NEW)
    deliver()
    next_owner = prove_address(TOM)
    paste(TOM)
    restore_members(actor=admin, members=[tom])
    announce_reading(actor=admin, papers=["Goats"], meets_at=reading.reflection_due)

    assert not can_open(signed_in(next_owner), admin.group)
    recipients = {mail.to[0] for mail in deliver()}
    assert (NEW in recipients, TOM in recipients) == (True, False)


def test_the_next_owner_can_join_or_be_invited_as_someone_new(tom, paste, gets_in):
    change_address(change_address(tom.user, NEW), "third@example.org")
    assert gets_in(next_owner := claim_account(TOM))
    assert next_owner.members.get() != tom

    [person] = paste(NEW).recognised
    assert paste(NEW, anyway=[person.email]).new == [person]


def test_the_upgrade_finds_the_changes_that_the_outbox_still_shows(tom, paste):
    change_address(tom.user, NEW)
    accounts.EarlierAddress.objects.all().delete()
    tom.address_hashes.all().delete()
    migration = import_module("readinggroup.groups.migrations.0003_recover_earlier_addresses")
    migration.recover_earlier_addresses(apps, SimpleNamespace(connection=connection))
    assert (tom.user.earlier_emails, holders(paste(TOM))) == ([TOM], {TOM: tom})


@pytest.mark.parametrize("seed", range(5))
def test_whatever_people_do_the_first_list_invites_nobody_again(admin, paste, gets_in, seed):
    chance = random.Random(seed)
    first_list = [f"p{number}@example.org" for number in range(6)]
    paste("\n".join(first_list))
    users = [chance.choice([prove_address, claim_account])(email) for email in first_list]
    for step in range(12):
        user = chance.choice(users)
        member = admin.group.members.get(email=user.email)
        match chance.choice(["change", "change", "remove", "restore", "delete"]):
            case "change":
                change_address(user, f"later{step}@example.org")
            case "remove":
                remove_members(actor=admin, members=[member])
                assert not gets_in(user)
            case "restore":
                restore_members(actor=admin, members=[member])
            case "delete" if len(users) > 1:
                users.remove(user)
                delete_account(user=user, remove_writing=False)
        assert paste("\n".join(first_list)).invitations == 0
