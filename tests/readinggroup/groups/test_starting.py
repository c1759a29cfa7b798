from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from readinggroup.accounts.models import User
from readinggroup.groups.models import Group, Privacy
from readinggroup.groups.setting_up import make_set_up_link
from tests import cast

GROUP = {
    "name": "Vision Club",
    "kind": "seminar",
    "time_zone": "Europe/Berlin",
    "weekday": 1,
    "hour": "14:30",
    "place": "Library",
}
SET_UP = GROUP | {"own_name": "Ada", "email": "Ada@example.org", "password": "seven blue herons"}


def test_the_set_up_link_makes_the_admin_and_a_private_seminar(client, db):
    link, earlier = make_set_up_link(), make_set_up_link()
    assert "set-up link" in client.get("/").text
    assert client.post(link, SET_UP).url == "/g/vision-club/people/invite/"
    group = Group.objects.get()
    admin = group.members.get()
    assert (group.privacy, group.expected_steps) == ("private", ["claim", "commentary"])
    assert (admin.is_admin, admin.user.is_site_admin, admin.takes_part) == (True, True, False)
    assert client.get("/").url == "/g/vision-club/"
    assert make_set_up_link() is None
    assert {Client().post(dead, SET_UP).status_code for dead in (link, earlier)} == {410}


def test_the_set_up_link_lasts_a_day_and_outlives_a_mistake(client, db):
    link = make_set_up_link()
    assert 'value="Library"' in client.post(link, SET_UP | {"password": "short"}).text
    assert not User.objects.exists()
    assert client.get(link).status_code == 200
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert client.get(link).status_code == 410


def test_only_site_admins_start_groups_unless_the_site_allows_it(admin, signed_in, settings):
    client = signed_in(admin)
    assert client.post("/groups/new/", GROUP).status_code == 403
    assert client.post("/g/lab/settings/next-term/", GROUP).status_code == 403
    settings.ANYONE_CREATES_GROUPS = True
    for slug in ("vision-club", "vision-club-2"):
        client.post("/groups/new/", GROUP | {"kind": "journal_club", "takes_part": "on"})
        assert Group.objects.get(slug=slug).steps == []
    assert "Vision Club" in client.get("/").text


def test_the_next_term_takes_the_settings_but_is_private_and_empty(admin, member, signed_in):
    User.objects.filter(pk=admin.user_id).update(is_site_admin=True)
    Group.objects.update(
        privacy=Privacy.PUBLIC, post_first=True, chat_webhook="x", archived_at=timezone.now()
    )
    client = signed_in(admin)
    assert 'value="Room 6115"' in client.get("/g/lab/settings/next-term/").text
    client.post("/g/lab/settings/next-term/", GROUP)
    new = Group.objects.get(slug="vision-club")
    assert (new.post_first, new.privacy, new.chat_webhook) == (True, "private", "")
    assert new.members.get().user == admin.user
    assert client.get("/").url == "/g/vision-club/"


def test_the_site_admin_sees_no_group_that_they_are_not_in(group, signed_in):
    client = signed_in(cast.make_user("Sam Site", is_site_admin=True))
    assert group.name not in client.get("/").text
    assert client.get("/g/lab/people/").status_code == 404


@pytest.mark.parametrize(
    ("tab", "field", "value"),
    [
        ("", "name", "Sound Lab"),
        ("", "macros", r"\newcommand{\R}{x}"),
        ("steps/", "reminder_hours", 24),
        ("steps/", "post_first", True),
        ("privacy/", "privacy", "public"),
    ],
)
def test_admins_alone_change_settings(admin, member, signed_in, tab, field, value):
    path = f"/g/lab/settings/{tab}"
    fields = signed_in(admin).get(path).context["form"].initial | {field: value}
    assert signed_in(member).post(path, fields).status_code == 403
    assert signed_in(admin).post(path, fields).status_code == 302
    assert getattr(Group.objects.get(), field) == value


@pytest.mark.parametrize(
    ("tab", "field", "value"),
    [
        ("", "call_url", "ftp://example.org/call"),
        ("", "time_zone", "Mars/Base"),
        ("steps/", "commentary_days_before", 5),
        ("steps/", "reminder_hours", 0),
    ],
)
def test_settings_that_cannot_work_are_refused(admin, signed_in, tab, field, value):
    client, path = signed_in(admin), f"/g/lab/settings/{tab}"
    fields = client.get(path).context["form"].initial | {field: value}
    assert "errorlist" in client.post(path, fields).text
    assert getattr(Group.objects.get(), field) != value


def test_the_settings_start_from_the_groups_own_zone(admin, signed_in):
    page = signed_in(admin).get("/g/lab/settings/").text
    assert '<option value="America/New_York" selected>' in page


def test_a_journal_club_is_not_asked_about_deadlines(admin, signed_in):
    Group.objects.update(claim_mode="off", commentary_mode="off", reflection_mode="off")
    assert "Days before" not in signed_in(admin).get("/g/lab/settings/steps/").text


def test_an_archived_group_is_read_only_until_reopened(admin, signed_in):
    client = signed_in(admin)
    fields = client.get("/g/lab/settings/").context["form"].initial
    client.post("/g/lab/settings/end-of-term/", {"archive": ""})
    assert client.post("/g/lab/settings/", fields).status_code == 403
    assert client.post("/g/lab/settings/privacy/", {"privacy": "private"}).status_code == 302
    client.post("/g/lab/settings/end-of-term/")
    assert client.post("/g/lab/settings/", fields).status_code == 302
