"""Every address that writes, sent twice: the effect of once, and a friendly second reply.

Each writing line of urls.txt is tried, on top of the fields of the page that offers it.
"""

from collections import defaultdict
from copy import deepcopy
from datetime import timedelta
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from readinggroup.accounts.models import User

from .walking import TABLE, Line, Walker, upload_or_text
from .world import World

pytestmark = pytest.mark.django_db

DELAY = timedelta(milliseconds=250)
NEWCOMER = "name=New&password=seven blue herons"
GROUP = "name=New&time_zone=UTC&weekday=1&hour=9:00&kind=seminar"
# What urls.txt cannot send for everyone, and other buttons at addresses that it has.
ALSO = [
    ("signed out", "/sign-in/link/{sign_in_token}/", ""),
    ("signed out", "{mailed_link}", NEWCOMER),
    ("signed out", "{copied_link}", NEWCOMER),
    ("stranger", "{copied_link}", ""),
    ("stranger", "/join/{join_key}/", "name=New"),
    ("member", "/account/address/{address_token}/", ""),
    ("member", "/account/delete/", "writing=removed&understood=on"),
    ("member", "/sign-out/", ""),
    ("member", "readings/{reading}/claim/", "paper_id={held_paper}"),
    ("member", "readings/{cancelled}/skip/", "undo=1"),
    ("leader", "swaps/{swap}/", ""),
    ("leader", "announce/", "papers=New&meets_at={soon}&announce=1"),
    ("leader", "readings/{reading}/deadlines/", "step=claim&due={tomorrow}"),
    ("admin", "readings/{reading}/swap/", "wanted={offered}&with_papers=on"),
    ("admin", "readings/{reading}/swap/", "wanted={open_date}&with_papers=false"),
    ("admin", "posts/{post}/delete/", ""),
    ("admin", "suggestions/{suggestion}/remove/", "do=remove"),
    ("admin", "people/change/", "action=unmake_admin&ticked={admin}"),
    ("admin", "people/requests/", "ticked={request}"),
    ("admin", "people/join-link/", "revoke=1"),
    ("admin", "settings/chat/", "webhook=https://chat.example.org/new"),
]
# Logins and rate limits count requests by design.
NOT_COMPARED = {"accounts.Session", "accounts.Attempt"}


def everything():
    models = apps.get_models(include_auto_created=True)
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in models
        if model._meta.label not in NOT_COMPARED and model._meta.managed
    }


def forms_on(response):
    """Each address that the page's buttons post to, with the fields that go there."""
    if response.streaming or "html" not in response["Content-Type"]:
        return
    page = BeautifulSoup(response.text, "html.parser")
    for button in page.select("button:not([type=button])"):
        form = page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        if form and form.get("method") == "post":
            action = button.get("formaction") or form.get("action", "")
            yield urlsplit(urljoin(response.wsgi_request.path, action)).path, fields_of(form)


def fields_of(form):
    """What a browser would send if nothing were typed."""
    fields = defaultdict(list)
    for field in form.select("input[name]:not([type=file])"):
        if field.get("type") not in ("checkbox", "radio"):
            fields[field["name"]].append(field.get("value", ""))
        elif field.has_attr("checked"):
            fields[field["name"]].append(field.get("value", "on"))
    for field in form.select("textarea[name]"):
        fields[field["name"]].append(field.text.removeprefix("\n"))
    for field in form.select("select[name]"):
        if option := field.select_one("[selected]") or field.option:
            fields[field["name"]].append(option.get("value", option.text))
    return fields


class Browser:
    """One person's, with the pages open that they may see."""

    def __init__(self, walker, viewer):
        self.client = Client(enforce_csrf_checks=True)
        self.ids, self.token, self.forms = walker.ids, walker.tokens.get(viewer), {}
        if viewer in walker.sessions:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = walker.sessions[viewer]
        self.open("/sign-in/")
        for line in TABLE:
            if line.verb == "GET" and not line.is_api and line.who.admits(viewer, "public"):
                self.open(line.url(self.ids))
        self.cookies = deepcopy(self.client.cookies)

    def open(self, url):
        for action, fields in forms_on(self.client.get(url)):
            self.forms.setdefault(action, fields)

    def send(self, line):
        url, form = line.url(self.ids), line.form.format_map(self.ids)
        if line.is_api:
            headers = {"Authorization": f"Bearer {self.token}"}
            body = f"{{{form}}}"
            return self.client.generic(line.method, url, body, "application/json", headers=headers)
        typed = {name: upload_or_text(text) for name, text in parse_qsl(form)}
        token = {"csrfmiddlewaretoken": self.forms["/sign-in/"]["csrfmiddlewaretoken"]}
        return self.client.post(url, token | self.forms.get(url, {}) | typed)

    def outcome(self, response):
        """Where the reply leaves its reader, and whether it turned them down."""
        levels = {message.level for message in messages.get_messages(response.wsgi_request)}
        if response.status_code == 302:
            response = self.client.get(response.url, follow=True)
        is_refused = messages.ERROR in levels or (
            not response.streaming and "errorlist" in response.text
        )
        is_signed_in = self.client.get("/account/").status_code == 200
        return {"status": response.status_code, "refused": is_refused, "signed in": is_signed_in}


def faults_of(browser, line, time_machine, *, first_reply_arrives):
    browser.client.cookies = deepcopy(browser.cookies)
    first = browser.send(line)
    once, cookies = everything(), deepcopy(browser.client.cookies)
    expected = browser.outcome(first)
    time_machine.shift(DELAY)
    # A second click makes the browser drop the first reply, with its cookies, if it is not in yet.
    browser.client.cookies = cookies if first_reply_arrives else deepcopy(browser.cookies)
    second = browser.send(line)
    if changed := [table for table, rows in everything().items() if rows != once[table]]:
        yield f"changed {changed} again"
    if (outcome := browser.outcome(second)) != expected:
        yield f"ended as {outcome}, and not as {expected}"
    if line.is_api and second.json() != first.json():
        yield "answered differently"
    if line.verb != "POST?" and (expected["refused"] or expected["status"] >= 400):
        yield "was refused the first time, which proves nothing"


def try_each(attempts, walker, time_machine):
    browsers = {viewer: Browser(walker, viewer) for viewer in dict(attempts)}
    start, faults = timezone.now(), []
    for viewer, line in attempts:
        if not line.is_api:
            browsers[viewer].client.cookies = deepcopy(browsers[viewer].cookies)
            browsers[viewer].open(line.url(walker.ids))
        for first_reply_arrives in (False, True):
            time_machine.move_to(start, tick=False)
            with transaction.atomic():
                found = faults_of(
                    browsers[viewer], line, time_machine, first_reply_arrives=first_reply_arrives
                )
                faults += [f"{line} {line.form} as {viewer}: {fault}" for fault in found]
                transaction.set_rollback(True)
    assert not faults, "\n".join(dict.fromkeys(faults))
    return browsers


def test_every_address_that_writes_takes_a_repeat_as_one(time_machine):
    world = World("public")
    attempts = [
        *((line.who.viewers[0], line) for line in TABLE if line.verb != "GET" and line.who.viewers),
        *((viewer, Line("POST", "key", path, form)) for viewer, path, form in ALSO),
    ]
    browsers = try_each(attempts, Walker(world), time_machine)

    # So a new form cannot stay out of this test by being listed only as a page.
    tried = {resolve(line.url(world.ids)).route for _, line in attempts}
    tried |= {resolve(line.url(world.ids)).route for line in TABLE if line.verb != "GET"}
    offered = {resolve(action).route for each in browsers.values() for action in each.forms}
    assert offered - tried == set()


def test_starting_a_site_or_a_term_and_deleting_a_group_take_a_repeat_as_one(time_machine):
    """Each needs a world unlike the one that the other addresses are tried in."""
    world = World("public")
    walker = Walker(world)
    User.objects.update(is_site_admin=False)
    form = f"{GROUP}&own_name=New&email=new@example.org&password=seven blue herons"
    set_up = Line("POST", "key", "/set-up/{set_up_token}/", form)
    try_each([("signed out", set_up)], walker, time_machine)

    User.objects.filter(pk=world.admin.user_id).update(is_site_admin=True)
    world.group.archived_at = timezone.now()
    world.group.save()
    lines = [
        Line("POST", "admin", "settings/next-term/", GROUP),
        Line("POST", "admin", "settings/delete/", "slug=lab"),
    ]
    try_each([("admin", line) for line in lines], walker, time_machine)
