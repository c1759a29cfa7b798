"""Someone who has been a member is invited again, under another address."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from readinggroup.accounts.models import User
from readinggroup.groups.invitation_links import Route, make_link
from readinggroup.groups.models import RosterChange, Step
from readinggroup.groups.roster.actions import (
    leave_group,
    remove_members,
    set_admin,
    set_taking_part,
)
from readings.absences.actions import excuse_member, extend_deadline
from readings.actions.sweeps import reopen_abandoned_dates
from readings.duties import own_deadlines
from tests import cast

from ..links import can_open, change_address, form_on, user_of

NEW = "mia@example.net"


@pytest.fixture(params=["new address", *Route])
def come_back(request, signed_in):
    """come_back(member, invitation) takes it up with the member's account, and is their browser."""

    def by_this_way(member, invitation):
        if request.param == "new address":
            return signed_in(change_address(member.user, invitation.email))
        client, link = signed_in(member), make_link(invitation, request.param)
        assert f"You are signed in as {member.user.address}" in client.get(link).text
        assert client.post(*form_on(client, link, "Join with this account")).url == "/g/lab/"
        assert client.get(link).url == "/g/lab/"
        return client

    return by_this_way


@pytest.fixture
def rows_of_mia(admin, signed_in):
    """The weeks in each of her rows of the participation CSV."""

    def read():
        page = signed_in(admin).get("/g/lab/participation.csv")
        rows = [line.split(",") for line in page.getvalue().decode().splitlines()[1:]]
        return [row[6:] for row in rows if row[0].startswith(("Mia", "Zoë"))]

    return read


def test_a_former_member_comes_back_to_their_own_writing(admin, member, invite, come_back):
    post = cast.make_post(member)
    set_admin(actor=admin, members=[member], is_admin=True)
    leave_group(actor=member)
    client = come_back(member, invite(admin, NEW))

    assert client.get(f"{post.get_absolute_url()}edit/").status_code == 200
    member.refresh_from_db()
    assert (member.takes_part, member.is_admin) == (True, False)
    assert set(admin.group.members.current()) == {admin, member}
    assert User.objects.count() == 2
    assert admin.group.roster_changes.last().kind == RosterChange.Kind.RESTORED


def test_they_come_back_in_the_role_of_the_invitation(admin, member, invite, come_back):
    leave_group(actor=member)
    invitation = invite(admin, NEW)
    set_taking_part(actor=admin, members=[invitation], takes_part=False)
    come_back(member, invitation)
    member.refresh_from_db()
    assert (member.removed_at, member.takes_part) == (None, False)


def test_an_excuse_and_an_extension_go_with_them(admin, member, leader, invite, come_back):
    excused, extended = (cast.make_reading(admin.group, leader=leader, days=n) for n in (7, 14))
    shorter = {"step": Step.CLAIM, "due": extended.commentary_due}
    extend_deadline(actor=admin, reading=extended, member=member, **shorter)
    leave_group(actor=member)
    invitation = invite(admin, NEW)
    excuse_member(actor=admin, reading=excused, member=invitation, is_excused=True)
    longer = {"step": Step.CLAIM, "due": extended.meets_at}
    extend_deadline(actor=admin, reading=extended, member=invitation, **longer)
    come_back(member, invitation)
    member.refresh_from_db()
    deadlines = own_deadlines(member, [excused, extended])
    assert (deadlines[excused], deadlines[extended][Step.CLAIM]) == ({}, longer["due"])


def test_their_weeks_stay_as_they_were_in_one_row(
    admin, member, leader, invite, come_back, rows_of_mia, time_machine
):
    cast.make_reading(admin.group, leader=leader, days=-5)
    leave_group(actor=member)
    cast.make_reading(admin.group, "Goats", leader=leader, days=7)
    time_machine.move_to(timezone.now() + timedelta(days=10))
    assert rows_of_mia() == [["Missing", "Not expected"]]
    come_back(member, invite(admin, NEW))
    assert rows_of_mia() == [["Missing", "Not expected"]]


def test_a_week_that_only_the_invitation_owed_stays_on_record(
    admin, member, leader, invite, come_back, rows_of_mia, time_machine
):
    cast.make_reading(admin.group, leader=leader, days=-5)
    leave_group(actor=member)
    invitation = invite(admin, NEW)
    cast.make_reading(admin.group, "Goats", leader=leader, days=7)
    time_machine.move_to(timezone.now() + timedelta(days=10))
    before = rows_of_mia()
    come_back(member, invitation)
    assert rows_of_mia() == before == [["Missing", "Not expected"], ["Not expected", "Missing"]]


def test_they_lead_the_coming_readings_of_the_invitation(admin, member, invite, come_back):
    leave_group(actor=member)
    invitation = invite(admin, NEW)
    past, coming = (cast.make_reading(admin.group, leader=invitation, days=n) for n in (-5, 5))
    client = come_back(member, invitation)
    reopen_abandoned_dates()
    assert (list(invitation.leads.all()), list(member.leads.all())) == ([past], [coming])
    assert client.get(f"/g/lab/readings/{coming.pk}/edit/").status_code == 200


@pytest.mark.parametrize("by_link", [True, False])
def test_a_current_member_who_is_listed_twice_becomes_one(
    admin, member, leader, invite, signed_in, rows_of_mia, time_machine, by_link
):
    invitation = invite(admin, NEW)
    cast.make_reading(admin.group, leader=leader, days=7)
    time_machine.move_to(timezone.now() + timedelta(days=10))
    cast.make_reading(admin.group, "Goats", leader=invitation)
    if by_link:
        signed_in(member).post(make_link(invitation, Route.MAILED), {"with_account": ""})
    else:
        change_address(member.user, NEW)
    assert rows_of_mia() == [["Missing", "Leader"]]


def test_a_withdrawn_invitation_brings_nobody_back(admin, member, invite, signed_in):
    invitation = invite(admin, NEW)
    link = make_link(invitation, Route.MAILED)
    remove_members(actor=admin, members=[member, invitation])
    assert signed_in(member).post(link, {"with_account": ""}).status_code == 410
    assert not can_open(signed_in(change_address(member.user, NEW)), admin.group)


def test_whoever_else_is_signed_in_can_make_way_for_someone_new(admin, member, invite, signed_in):
    client, link = signed_in(member), make_link(invite(admin), Route.MAILED)
    assert "signs mia@example.org out" in client.get(link).text
    client.post(*form_on(client, link, "Join as someone new"))
    assert user_of(client).email == "zoe@example.org"
    assert admin.group.members.current().count() == 3


def test_an_account_from_a_copied_link_comes_back_too(admin, invite):
    zoe, client = invite(admin), Client()
    client.post(make_link(zoe, Route.COPIED), {"name": "Zoë", "password": "nine grey owls"})
    remove_members(actor=admin, members=[zoe])
    client.post(make_link(invite(admin, "lind@example.org"), Route.COPIED))
    assert user_of(client).members.current().get() == zoe


def test_a_mailed_link_still_proves_the_address_of_such_an_account(admin, invite):
    zoe, client = invite(admin), Client()
    client.post(make_link(zoe, Route.COPIED), {"name": "Zoë", "password": "nine grey owls"})
    client.post(*form_on(client, make_link(zoe, Route.MAILED), "Join"))
    assert user_of(client).email == zoe.email
