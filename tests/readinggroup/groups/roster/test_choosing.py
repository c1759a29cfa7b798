"""Ticking people, in the preview and on the roster."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from playwright.sync_api import expect

from readinggroup.groups.actions import set_archived
from readinggroup.groups.models import Member
from tests import cast
from tests.browser import PHONE, axe_violations

from ..test_commands import run

PEOPLE = "/g/lab/people/"
CLASS = (
    "Zoe Lind\tzoe@example.org\tking@example.org\n"
    "Tom Wit\ts2@example.org\ts3@example.org\n"
    "Kim Park\tkim@example.org\tWithdrawn\n"
    "Wit\tAl\tawit@example.org"
)


def invited(group):
    return set(group.members.filter(user=None).values_list("name", "email"))


def crowd(group, count, name="Student"):
    Member.objects.bulk_create(
        Member(group=group, name=f"{name} {n:04}", email=f"{name.lower()}{n}@example.org")
        for n in range(count)
    )


def send(client, preview, *, untick=(), **fields):
    """Sends the preview's form as a browser would."""
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', preview.text))
    boxes = re.findall(r'name="ticked" value="([^"]*)"[^>]* checked', preview.text)
    ticked = [key for key in boxes if key not in untick]
    return client.post(f"{PEOPLE}invite/confirm/", hidden | {"ticked": ticked} | fields)


@pytest.mark.browser
def test_every_guess_can_be_put_right_without_scripts(visit, admin, group):
    page = visit(admin, f"{PEOPLE}invite/", java_script_enabled=False)
    page.get_by_label("Paste names").fill(CLASS)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("This address is a guess")).to_have_count(2)
    page.get_by_label("zoe@").uncheck()
    page.get_by_label("s2@").uncheck()
    page.get_by_label("s3@").check()
    page.get_by_label("Kim Park").check()
    page.get_by_label("Order of the names").select_option("given")
    page.get_by_role("button", name="Preview in this order").click()
    page.get_by_role("button", name="Invite 3 people").click()
    page.get_by_text("3 invitations are on their way").wait_for()
    assert invited(group) == {
        ("Tom Wit", "s3@example.org"),
        ("Kim Park", "kim@example.org"),
        ("Wit Al", "awit@example.org"),
    }


@pytest.mark.browser
def test_the_button_counts_the_ticks_and_the_preview_fits_a_phone(visit, admin):
    page = visit(admin, f"{PEOPLE}invite/", viewport=PHONE)
    page.get_by_label("Paste names").fill(CLASS)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("zoe@").wait_for()
    page.wait_for_load_state()
    page.get_by_label("zoe@").uncheck()
    expect(page.get_by_role("button", name="Invite the 2 ticked")).to_be_visible()
    assert axe_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_ticks_outlast_another_spelling_and_domain(admin, group, signed_in):
    client = signed_in(admin)
    file = SimpleUploadedFile("a.csv", "Name,Login\nŽygis Ėnas,ze\nTom Wit,tw".encode("cp1257"))
    page = send(client, client.post(f"{PEOPLE}invite/", {"file": file}), domain="example.com")
    page = send(client, page, untick=["tw"], domain="not one")
    page = send(client, page, domain="example.com", encoding="cp1257")
    page = send(client, page, domain="example.org", encoding="cp1257", confirm="")
    assert "ze@example.org" in page.text
    assert not invited(group), "Nobody had seen the addresses at that domain."
    send(client, page, domain="example.org", encoding="cp1257", confirm="")
    assert invited(group) == {("Žygis Ėnas", "ze@example.org")}


def test_someone_who_was_never_invited_can_be_unticked(admin, group, signed_in, deliver):
    crowd(group, 2)
    client = signed_in(admin)
    page = client.post(f"{PEOPLE}invite/", {"text": "student0@example.org student1@example.org"})
    both = ["student0@example.org", "student1@example.org"]
    assert "Tick at least one" in send(client, page, untick=both, confirm="").text
    send(client, page, untick=both[:1], confirm="")
    assert [mail.to for mail in deliver()] == [both[1:]]


def test_unticking_and_all_work_at_the_limit(admin, group, signed_in):
    client = signed_in(admin)
    text = "\n".join(f"Zoe Lind\ts{n}@example.org\tadviser{n}@example.org" for n in range(5000))
    page = client.post(f"{PEOPLE}invite/", {"text": text})
    send(client, page, untick=["s17@example.org"], confirm="")
    assert len(invited(group)) == 4999
    assert not group.members.filter(email="s17@example.org")
    client.post(f"{PEOPLE}change/", {"action": "remove", "ticked": all_box(client, show="waiting")})
    assert group.members.current().get() == admin


def test_the_command_says_what_it_guessed(group, tmp_path):
    file = tmp_path / "class.tsv"
    file.write_text(CLASS)
    output = run("import_roster", "lab", file, "--dry-run")
    for words in (
        "Zoe Lind <zoe@example.org> This address is a guess",
        "Left out king@example.org",
        "Marked “Withdrawn”",
        "Al Wit <awit@example.org>",
        "give --name-order",
    ):
        assert words in output
    run("import_roster", "lab", file, "--name-order", "given")
    assert {name for name, _ in invited(group)} == {"Zoe Lind", "Tom Wit", "Wit Al"}


def test_the_command_invites_a_name_that_the_terminal_cannot_show(
    group, tmp_path, monkeypatch, mailoutbox
):
    file = tmp_path / "class.txt"
    file.write_text("Zoë Lind <zoe@example.org>", encoding="utf-8")
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    call_command("import_roster", "lab", file)
    assert [mail.to for mail in mailoutbox] == [["zoe@example.org"]]


def all_box(client, **query):
    return re.search(r'value="([\d,]+)" data-tick-all', client.get(PEOPLE, query).text)[1]


def test_all_means_those_who_were_counted_on_every_page(admin, group, member, signed_in):
    crowd(group, 120)
    client = signed_in(admin)
    assert "All 120, on every page" in client.get(PEOPLE, {"q": "student"}).text
    form = {"action": "remove", "ticked": all_box(client, q="student")}
    late = cast.make_member(group, "Student Late")
    for _ in range(2):
        page = client.post(f"{PEOPLE}change/?q=student", form, follow=True)
        assert "120 people were removed." in page.text
    assert set(group.members.current()) == {admin, member, late}


@pytest.mark.browser
def test_one_person_can_be_unticked_from_all(visit, admin, group):
    crowd(group, 60)
    page = visit(admin, f"{PEOPLE}?show=waiting")
    page.get_by_label("All 60").check()
    page.get_by_label("Student 0003").uncheck()
    page.get_by_label("What to do").select_option("remove")
    page.get_by_role("button", name="Apply to 59").click()
    page.get_by_text("59 people were removed.").wait_for()
    assert group.members.current().get(user=None).name == "Student 0003"


@pytest.mark.parametrize("has_mail", [True, False])
def test_an_archived_roster_offers_only_what_works(
    admin, group, member, peer, invite, signed_in, settings, has_mail
):
    settings.MAIL_IS_SET_UP = has_mail
    client, zoe = signed_in(admin), invite(admin)
    group.join_requests.create(user=cast.make_user("Kim Park"))
    set_archived(actor=admin, archived=True)

    page = client.get(PEOPLE).text
    for words in ("invite/", "join-link/", "invited/", "requests/", "Invitation link", "Copy each"):
        assert words not in page
    offered = re.findall(r'<option value="(\w+)"', page.partition('name="action"')[2])
    assert offered == ["make_admin", "unmake_admin", "remove"]
    for action in offered:
        form = {"action": action, "ticked": member.pk}
        assert client.post(f"{PEOPLE}change/", form).status_code == 302
    assert 'name="ticked"' not in client.get(PEOPLE, {"show": "former"}).text
    for path in ("invite/", "join-link/", f"invited/{zoe.pk}/"):
        main = client.get(PEOPLE + path).text.partition("<main")[2]
        assert "while the group is archived" in main
        assert "<form" not in main
