from bs4 import BeautifulSoup

from posts.archive.leaving.actions import delete_account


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
