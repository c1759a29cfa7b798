"""Reading links and codes from mail, and asking who a client is."""

import re


def link_in(mail):
    return re.search(r"http://\S+", mail.body)[0]


def code_in(mail):
    return re.search(r"^\d{8}$", mail.body, re.MULTILINE)[0]


def user_of(client):
    page = client.get("/account/")
    return page.context["user"] if page.status_code == 200 else None


def can_open(client, group):
    return client.get(f"/g/{group.slug}/people/").status_code == 200
