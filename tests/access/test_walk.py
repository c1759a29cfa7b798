"""Every address, as every kind of viewer, in every kind of group."""

import re
from itertools import cycle
from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import get_resolver, resolve

from readinggroup.api import api
from readinggroup.groups.actions import change_group, set_archived

from .markers import MARKERS, markers_for, markers_in
from .viewers import INSIDERS, OUTSIDERS, PRIVACIES, VIEWERS
from .walking import TABLE, Walker
from .world import HOSTILE, World

pytestmark = pytest.mark.django_db

TOKEN = r'name="csrfmiddlewaretoken" value="\w+"'


def test_the_table_knows_every_address_and_every_call():
    def routes(patterns, prefix=""):
        for each in patterns:
            route = prefix + str(each.pattern)
            yield from (
                routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]
            )

    ids = World("private").ids
    known = {(line.method, resolve(urlsplit(line.url(ids)).path).route) for line in TABLE}
    assert set(routes(get_resolver().url_patterns)) == {route for _, route in known}
    calls = [call for path in api.get_openapi_schema()["paths"].values() for call in path]
    tried = [route for _, route in known if route.startswith("api/v1/")]
    assert len(tried) == len(calls) + len(["docs", "openapi.json", "root"])


@pytest.mark.parametrize("privacy", PRIVACIES)
def test_each_viewer_gets_all_that_is_theirs_and_nothing_else(privacy):
    world = World(privacy)
    world.forget_mail()
    walker = Walker(world)
    answers = [walker.ask(line, viewer) for line, viewer in visits(privacy)]

    faults = [f"{each}: {fault}" for each in answers for fault in faults_of(each, privacy)]
    for viewer in VIEWERS if privacy == "public" else ["signed out"]:
        own = [each for each in answers if each.viewer == viewer and each.line.word != "key"]
        seen = set().union(*(markers_in(each.text) for each in own))
        faults += [f"{viewer} never saw {word}" for word in markers_for(viewer, privacy) - seen]
    assert not faults, "\n".join(faults)


def visits(privacy):
    """Everyone tries everything in a public group, where the most can go wrong.

    In the others, everyone tries what privacy bears on. For the rest, those who are signed in
    take turns, which halves the time.
    """
    for line, insider, outsider in zip(TABLE, cycle(INSIDERS), cycle(OUTSIDERS)):
        is_for_all = privacy == "public" or line.who.open_in
        for viewer in VIEWERS if is_for_all else (insider, outsider, "signed out"):
            yield line, viewer


def faults_of(answer, privacy):
    line, viewer = answer.line, answer.viewer
    if line.who.admits(viewer, privacy) and not (line.is_api and needs_token(answer)):
        yield from faults_of_admission(answer)
    else:
        yield from faults_of_refusal(answer, privacy)

    entitled = markers_for("member" if line.word == "key" else viewer, privacy)
    if leaked := markers_in(answer.text) - entitled - markers_in(answer.url):
        yield f"leaks {leaked}"
    is_html = "html" in answer.headers.get("Content-Type", "")
    if is_html and HOSTILE[-5:] in answer.text.partition("\n")[2]:
        yield "lets a user's text through as HTML"


def needs_token(answer):
    return answer.viewer == "signed out" and answer.line.word != "anyone"


def faults_of_admission(answer):
    line = answer.line
    # Links, and signing in and out, lead to the sign-in page by design.
    may_ask_who = line.word in {"key", "anyone"}
    if answer.status >= 400 or (answer.is_sent_to_sign_in and not may_ask_who):
        yield "should be let in"
    # A form that never reached its action would prove nothing about those who are refused.
    if line.verb in {"POST", "POST!", "PATCH"} and not answer.has_written:
        yield "should have written"
    if line.verb == "GET" and answer.has_written:
        yield "wrote on GET"
    is_personal = answer.viewer in INSIDERS and answer.url.startswith("/g/")
    if is_personal and "private" not in answer.headers.get("Cache-Control", ""):
        yield "may be kept by a shared cache"


def faults_of_refusal(answer, privacy):
    line, viewer = answer.line, answer.viewer
    if answer.has_written:
        yield "wrote, though refused"
    if viewer == "signed out" and not line.who.is_final and not line.is_api:
        back = parse_qs(urlsplit(answer.headers.get("Location", "")).query).get("next", ["/"])
        if not answer.headers.get("Location", "").startswith("/sign-in/") or back != [answer.url]:
            yield "should be sent to sign in, and back"
    elif answer.status not in (expected := refusals(line, viewer, privacy)):
        yield f"should be {expected}"


def refusals(line, viewer, privacy):
    if line.who.is_final or viewer in INSIDERS or line.word == "site-admin":
        return {line.who.refusal}
    if viewer == "signed out":
        return {401}
    # Only a group that shows itself may say that there is something to be refused.
    is_page = line.method == "GET" and not line.is_api
    return {404} if privacy == "private" or is_page else {403, 404}


def test_what_is_kept_for_speed_follows_the_groups_settings():
    """Without post-first, viewers share compiled queries as well as pieces of pages."""
    world = World("public")
    walker = Walker(world)
    pages = [line for line in TABLE if line.verb == "GET" and line.word in {"schedule", "blog"}]
    for privacy, post_first in (("public", False), ("public", True), ("schedule", False)):
        change_group(actor=world.admin, privacy=privacy, post_first=post_first)
        for viewer in ("member", "signed out"):
            entitled = markers_for(viewer, privacy)
            if not post_first and "xxopenpost" in entitled:
                entitled |= set(MARKERS["wrote-first"].split())
            for line in pages:
                answer = walker.ask(line, viewer)
                assert markers_in(answer.text) - markers_in(answer.url) <= entitled, str(answer)


def test_a_private_group_answers_outsiders_as_one_that_does_not_exist():
    walker = Walker(World("private"))
    for line in TABLE:
        if line.verb == "GET" and line.word == "schedule" and not line.is_api:
            real, none = (walker.ask(line, "stranger", slug).text for slug in ("lab", "bal"))
            assert re.sub(TOKEN, "", real) == re.sub(TOKEN, "", none), line


def test_only_a_post_changes_anything():
    walker = Walker(World("public"))
    for line in {line.path: line for line in TABLE if line.verb != "GET"}.values():
        viewer = line.who.viewers[0] if line.who.viewers else "admin"
        for verb in ("GET", "HEAD"):
            assert not (answer := walker.ask(line.by(verb), viewer)).has_written, answer


def test_an_archived_group_takes_no_writing_but_lets_people_go():
    world = World("public")
    set_archived(actor=world.admin, archived=True)
    walker, faults = Walker(world), []
    for line in TABLE:
        if line.verb in {"POST", "POST!", "PATCH"} and line.who.viewers:
            answer = walker.ask(line, line.who.viewers[0])
            expected = (True, False) if line.verb == "POST!" else (False, True)
            if (answer.has_written, answer.status == 403) != expected:
                faults.append(f"{answer} wrote={answer.has_written}")
    assert not faults, "\n".join(faults)


def test_a_button_pressed_after_the_login_has_ended_leads_back_to_its_page(reading, client):
    skip = f"/g/lab/readings/{reading.pk}/skip/"
    answer = client.post(skip, headers={"Referer": "http://testserver/g/lab/"})
    assert answer.url == "/sign-in/?next=/g/lab/"
