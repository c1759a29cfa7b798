from bs4 import BeautifulSoup

from posts.archive.leaving.actions import delete_account
from readinggroup.accounts.actions import prove_address
from readinggroup.groups.roster.actions import remove_members

from ...links import change_address
from ..test_commands import run
from .test_choosing import send


def test_an_earlier_address_is_invited_only_if_it_is_ticked(admin, member, signed_in):
    delete_account(user=member.user, remove_writing=False)
    client, listed = signed_in(admin), admin.group.members.filter(email=member.email)
    page = client.post("/g/lab/people/invite/", {"text": member.email})
    form = BeautifulSoup(page.text, "html.parser").main
    fields = {each["name"]: each.get("value", "") for each in form.select("[type=hidden]")}
    box = form.select_one("[type=checkbox][name]")
    assert not box.has_attr("checked")

    client.post("/g/lab/people/invite/confirm/", fields | {"confirm": ""})
    assert not listed.exists()
    client.post(
        "/g/lab/people/invite/confirm/", fields | {"confirm": "", box["name"]: box["value"]}
    )
    assert listed.exists()


def test_an_old_preview_does_not_invite_someone_removed_since(admin, group, signed_in):
    client = signed_in(admin)
    preview = client.post("/g/lab/people/invite/", {"text": "Tom Wit, tom@example.org"})
    send(client, preview, confirm="")
    tom = prove_address("tom@example.org")
    remove_members(actor=admin, members=[tom.members.get()])
    change_address(tom, "tom@example.net")

    reply = client.get(send(client, preview, confirm="").url, follow=True)
    assert "tom@example.org was not invited" in reply.text
    send(client, send(client, preview), confirm="")
    assert group.members.current().get() == admin


def test_the_preview_lists_each_earlier_address_once(admin, member, peer, signed_in):
    remove_members(actor=admin, members=[peer])
    change_address(member.user, "mia@example.net")
    change_address(peer.user, "pat@example.net")
    page = signed_in(admin).post("/g/lab/people/invite/", {"text": f"{member.email} {peer.email}"})
    rows = BeautifulSoup(page.text, "html.parser").select(".people li")
    assert [" ".join(row.text.split()) for row in rows] == [
        "mia@example.org It is an earlier address of Mia Member, who is on the roster.",
        "pat@example.org It is an earlier address of Pat Peer, a former member.",
    ]


def test_the_command_does_not_offer_to_bring_back_a_deleted_account(admin, member, tmp_path):
    delete_account(user=member.user, remove_writing=False)
    (file := tmp_path / "class.txt").write_text(member.email)
    output = run("import_roster", "lab", file)
    for words in ("has been deleted", "as someone new", "1 skipped"):
        assert words in output
    assert "bring them back" not in output
