"""A page that was opened before someone else's change undoes none of it."""

import pytest
from django.utils import timezone

from readinggroup.groups.actions import change_group
from readinggroup.groups.models import Group

from ..links import form_on

NO_STEPS = {"claim_mode": "off", "commentary_mode": "off", "reflection_mode": "off"}


@pytest.fixture
def ada(admin, signed_in):
    return signed_in(admin)


def stored(*names):
    return Group.objects.values(*names).get()


@pytest.mark.parametrize(
    ("tab", "meanwhile", "touched"),
    [
        ("", {"place": "", "members_take_dates": False, "weekday": 0}, {"name": "Sound Lab"}),
        ("", {"macros": "x", "time_zone": "UTC", "call_url": "https://a.example/"}, {"place": ""}),
        ("steps/", {"post_first": True, "claim_mode": "off"}, {"reminder_hours": 24}),
        ("privacy/", {"privacy": "private"}, {}),
    ],
)
def test_only_the_touched_settings_are_saved(ada, admin, tab, meanwhile, touched):
    change_group(actor=admin, privacy="public", macros="one\r\ntwo")
    path, fields = form_on(ada, f"/g/lab/settings/{tab}", "Save")
    change_group(actor=admin, **meanwhile)
    assert ada.post(path, fields | touched).status_code == 302
    assert stored(*meanwhile, *touched) == meanwhile | touched


def test_unticking_is_touching(ada):
    path, fields = form_on(ada, "/g/lab/settings/", "Save")
    del fields["members_take_dates"]
    ada.post(path, fields)
    assert not Group.objects.get().members_take_dates


def test_a_refused_form_still_knows_what_was_touched(ada, admin):
    path, fields = form_on(ada, "/g/lab/settings/", "Save")
    change_group(actor=admin, place="Library")
    page = ada.post(path, fields | {"name": ""})
    assert 'name="initial-place" value="Room 6115"' in page.text


def test_a_clubs_page_works_after_its_steps_are_switched_on(ada, admin):
    change_group(actor=admin, **NO_STEPS)
    path, fields = form_on(ada, "/g/lab/settings/steps/", "Save")
    change_group(actor=admin, commentary_mode="expected", post_first=True)
    assert ada.post(path, fields | {"claim_mode": "optional"}).status_code == 302
    wanted = {"claim_mode": "optional", "commentary_mode": "expected", "post_first": True}
    assert stored(*wanted) == wanted


def test_privacy_needs_no_other_field_and_works_in_an_archived_group(ada):
    Group.objects.update(archived_at=timezone.now())
    for privacy in ("public", "private"):
        ada.post("/g/lab/settings/privacy/", {"privacy": privacy})
        assert Group.objects.get().privacy == privacy
    assert ada.post(*form_on(ada, "/g/lab/settings/privacy/", "Save")).status_code == 302


@pytest.mark.parametrize(
    ("page", "button"), [("feeds", "Replace my addresses"), ("calendar", "Make a new address")]
)
def test_a_secret_address_is_replaced_once(ada, page, button):
    def key():
        return form_on(ada, f"/g/lab/{page}/", button)[1]["key"]

    path, fields = form_on(ada, f"/g/lab/{page}/", button)
    ada.post(path, fields)
    replaced = key()
    ada.post(path, fields)
    assert key() == replaced != fields["key"]
