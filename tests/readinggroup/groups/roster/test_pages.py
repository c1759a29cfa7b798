import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from readinggroup.outbox.models import Bounce
from tests import cast

from ...links import can_open

PEOPLE = "/g/lab/people/"


@pytest.fixture
def ada(admin, signed_in):
    return signed_in(admin)


def next_step(client, preview, **fields):
    packed = preview.context["form"]["packed"].value()
    return client.post(f"{PEOPLE}invite/confirm/", {"packed": packed, **fields}, follow=True)


def paste(client, text):
    return next_step(client, client.post(f"{PEOPLE}invite/", {"text": text}), confirm="")


def change(client, action, *members):
    fields = {"action": action, "ticked": [member.pk for member in members]}
    page = client.post(f"{PEOPLE}change/", fields, follow=True)
    for member in members:
        member.refresh_from_db()
    return page


def test_the_preview_tells_all_and_changes_nothing(ada, group, member, deliver):
    text = f"Zoë Lind <zoe@example.org>\n{member.email}\nTom de Wit"
    preview = ada.post(f"{PEOPLE}invite/", {"text": text})
    for words in ("Invite 1 person", "Already in the group", "Line 3: It has no address."):
        assert words in preview.text
    assert group.members.count() == 2
    for _twice in range(2):
        next_step(ada, preview, confirm="")
    assert group.members.count() == 3
    assert [mail.to for mail in deliver()] == [["zoe@example.org"]]


def test_a_new_group_goes_on_to_its_first_announcement(ada, group):
    assert paste(ada, "zoe@example.org").resolver_match.view_name == "readings:announce"
    cast.make_reading(group)
    assert paste(ada, "tom@example.org").resolver_match.view_name == "groups:people"


def test_an_upload_with_logins_asks_for_the_domain(ada, group):
    file = SimpleUploadedFile("class.xls", "Name\tUsername\nZoë Lind\tzoe".encode("utf-16"))
    preview = ada.post(f"{PEOPLE}invite/", {"file": file})
    assert "logins in place of addresses" in preview.text
    assert "after the @" in next_step(ada, preview, domain="not one", confirm="").text
    assert "zoe@example.org" in next_step(ada, preview, domain="example.org").text
    next_step(ada, preview, domain="example.org", confirm="")
    assert group.members.get(email="zoe@example.org").name == "Zoë Lind"


def test_misread_names_can_be_mended_in_the_preview(ada, group):
    file = SimpleUploadedFile("class.csv", "Name,Login\nŽygis Kazlėnas,zk".encode("cp1257"))
    preview = ada.post(f"{PEOPLE}invite/", {"file": file})
    assert '<option value="cp1257">Žygis Kazlėnas (cp1257)' in preview.text
    choices = {"encoding": "cp1257", "domain": "example.org"}
    assert "<bdi>Žygis Kazlėnas" in next_step(ada, preview, **choices).text
    next_step(ada, preview, **choices | {"encoding": "rot13"}, confirm="")
    assert group.members.count() == 1
    next_step(ada, preview, **choices, confirm="")
    assert group.members.get(email="zk@example.org").name == "Žygis Kazlėnas"


def test_a_paste_without_addresses_is_kept_and_explained(ada):
    page = ada.post(f"{PEOPLE}invite/", {"text": "Zoë Lind"})
    assert "No mail address was found" in page.text
    assert "Zoë Lind</textarea>" in page.text


def test_an_import_makes_no_admin_and_brings_back_nobody(ada, group, admin, member):
    change(ada, "remove", member)
    paste(ada, f"email,role\nzoe@example.org,admin\n{member.email},member")
    assert set(group.members.current().values_list("email", "is_admin")) == {
        (admin.email, True),
        ("zoe@example.org", False),
    }


def test_without_mail_the_roster_says_so_and_gives_links(ada, settings):
    settings.MAIL_IS_SET_UP = False
    assert "The links are on the next page" in paste(ada, "zoe@example.org").text
    page = ada.get(PEOPLE)
    assert "Invitations were not sent" in page.text
    [link] = [link for _place, _failure, link in page.context["rows"] if link]
    assert link in page.text
    assert Client().get(link).status_code == 200


def test_a_failing_address_is_shown_and_can_be_mended(ada, admin, invite, deliver):
    place = invite(admin, "zoe@exmaple.org")
    Bounce.objects.create(address=place.email, reason="550 No such user")
    assert "550 No such user" in ada.get(PEOPLE).text
    ada.post(f"{PEOPLE}invited/{place.pk}/", {"name": "Zoë", "email": "zoe@example.org"})
    assert [mail.to for mail in deliver()] == [["zoe@example.org"]]


def test_resending_passes_over_those_who_joined(ada, group, member, deliver):
    waiting = group.members.create(name="Zoë", email="zoe@example.org")
    assert "1 invitation is on its way" in change(ada, "resend", member, waiting).text
    assert [mail.to for mail in deliver()] == [["zoe@example.org"]]


def test_members_see_names_but_no_addresses(member, peer, signed_in):
    client = signed_in(member)
    page = client.get(PEOPLE).text
    assert peer.name in page
    assert peer.email not in page
    assert client.get(f"{PEOPLE}roster.csv").status_code == 403
    assert change(client, "make_admin", member).status_code == 403


def test_roles_change_in_bulk_and_are_logged(ada, member, peer, outsider):
    change(ada, "make_admin", member, peer)
    change(ada, "listen", peer, outsider)
    assert [(each.is_admin, each.takes_part) for each in (member, peer)] == [
        (True, True),
        (True, False),
    ]
    assert outsider.takes_part
    log = ada.get(f"{PEOPLE}log/").text
    assert (log.count("became an admin"), log.count("no longer takes part")) == (2, 1)


def test_removal_ends_access_at_once_and_keeps_the_writing(ada, group, member, signed_in, api):
    post, client, feed_key = cast.make_post(member), signed_in(member), member.feed_key
    change(ada, "remove", member)
    assert not can_open(client, group)
    assert api(member, "POST", f"posts/{post.pk}/comments", text="Hello").status_code == 404
    assert member.feed_key != feed_key
    assert not member.takes_part
    assert group.posts.get().author == member
    assert member.name in ada.get(f"{PEOPLE}?show=former").text

    change(ada, "restore", member)
    assert can_open(client, group)
    assert member.takes_part


def test_the_last_admin_who_has_joined_cannot_go(ada, admin, member, invite):
    change(ada, "make_admin", invite(admin))
    assert "needs an admin" in change(ada, "unmake_admin", admin).text
    assert "needs an admin" in change(ada, "remove", admin).text
    assert "needs an admin" in ada.post("/g/lab/leave/").text
    change(ada, "make_admin", member)
    ada.post("/g/lab/leave/")
    assert not can_open(ada, admin.group)


def test_the_export_is_safe_in_a_spreadsheet(ada, group):
    group.members.create(name="=1+1", email="zoe@example.org")
    assert "'=1+1,zoe@example.org,member" in ada.get(f"{PEOPLE}roster.csv").text


def test_queries_do_not_grow_with_the_roster(ada):
    counts = []
    for batch, size in enumerate((1, 2, 20)):
        with CaptureQueriesContext(connection) as queries:
            paste(ada, " ".join(f"p{batch}.{number}@example.org" for number in range(size)))
        counts.append(len(queries))
    assert counts[1] == counts[2]
