"""Reading links and codes from mail and forms from pages, and asking who a client is."""

import re

from bs4 import BeautifulSoup

from readinggroup.accounts.own_account import confirm_new_address, request_new_address


def link_in(mail):
    return re.search(r"http://\S+", mail.body)[0]


def code_in(mail):
    return re.search(r"^\d{8}$", mail.body, re.MULTILINE)[0]


def user_of(client):
    page = client.get("/account/")
    return page.context["user"] if page.status_code == 200 else None


def can_open(client, group):
    return client.get(f"/g/{group.slug}/people/").status_code == 200


def change_address(user, email):
    """Asks for the address and confirms it. Returns the account that then has it."""
    request_new_address(user=user, email=email, network="")
    return confirm_new_address(user=user, ticket=user.tickets.get())


def form_on(client, path, button):
    """Where that button of the page posts to, and what it sends if nothing is touched."""
    page = BeautifulSoup(client.get(path).text, "html.parser")
    [pressed] = [each for each in page.select("button") if each.text.strip() == button]
    form = page.find(id=pressed["form"]) if pressed.get("form") else pressed.find_parent("form")
    fields = {pressed["name"]: ""} if pressed.get("name") else {}
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "select":
            chosen = field.select_one("[selected]") or field.option
            fields[field["name"]] = chosen["value"]
        elif field.name == "textarea":
            fields[field["name"]] = field.text.removeprefix("\n")
        elif field.get("type") not in ("checkbox", "radio"):
            fields[field["name"]] = field.get("value", "")
        elif field.has_attr("checked"):
            fields[field["name"]] = field.get("value", "on")
    return pressed.get("formaction") or form.get("action") or path, fields
