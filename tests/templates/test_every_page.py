import re
from html import unescape
from urllib.parse import urljoin

import pytest
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.urls import Resolver404
from django.utils.html import strip_tags

from posts.archive.models import BlogAuthor
from readinggroup.accounts.models import User
from readinggroup.groups.models import Group, Step
from tests import cast
from tests.access.walking import Line, Walker
from tests.access.world import World
from tests.browser import PHONE, axe_violations

from .pages import every_page, route_of

# Right to left, and then a word that is wider than a phone.
AWKWARD = " محمد الهاشمي " + "Wolfeschlegelsteinhausen" * 2

# A mail, a message or the address bar leads to these.
ENTRANCES = re.compile(r"(sign-in|invitation|place|join|unsubscribe|account/address)/<|.*/link/")

SEMINAR_WORDS = re.compile(
    r"\b(claim\w*|commentar\w+|reflections?|deadlines?|steps?|participation|owes?|syllabus"
    r"|excused?|(focus|related) papers?|summary|takes? part)\b",
    re.IGNORECASE,
)


@pytest.mark.browser
def test_every_page_is_accessible_and_fits_a_phone(visit):
    world = World("public")
    for rows, field in (world.group.members, "name"), (world.group.papers, "title"):
        rows.update(**{field: Concat(F(field), Value(AWKWARD))})
    Group.objects.update(name=Concat(F("name"), Value(AWKWARD)))

    # One of each kind is enough, but outsiders and members are shown different things.
    pages = {}
    for answer in every_page(world):
        pages.setdefault((route_of(answer.url), answer.status), (answer.viewer, answer.url))
    also = [("signed out", "/g/lab/"), ("member", "/g/lab/"), ("member", "/g/lab/people/")]
    also += [("member", f"/g/lab/readings/{world.ids['past']}/"), ("member", "/api/v1/docs")]

    tabs, faults = {}, []

    def note_missing_asset(reply):
        if "/static/" in reply.url and reply.status >= 400:
            faults.append((reply.url, reply.status))

    for turn, (viewer, url) in enumerate([*pages.values(), *also]):
        if viewer not in tabs:
            tabs[viewer] = visit(world.users.get(viewer), "/robots.txt", viewport=PHONE)
            tabs[viewer].on("response", note_missing_asset)
        page = tabs[viewer]
        # All pages draw on one small palette, so each scheme gets half of them.
        page.emulate_media(color_scheme=("light", "dark")[turn % 2])
        page.goto(url)
        page.locator("main details").evaluate_all("all => all.forEach(each => each.open = true)")
        faults += [(url, violation) for violation in axe_violations(page)]
        if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
            faults.append((url, f"is {width} pixels wide"))
    assert len(pages) > 50
    assert not faults, "\n".join(map(str, faults))


def test_a_link_leads_to_every_page(db):
    world = World("public")
    cast.make_claim(world.reading, world.member, "Goats")
    author = world.group.members.create(name="Blogger")
    BlogAuthor.objects.create(group=world.group, name="Blogger", member=author)
    User.objects.filter(pk=world.admin.user_id).update(is_site_admin=True)
    imported = Walker(world).ask(Line("GET", "members", "posts/{imported}/"), "admin")
    answers = [*every_page(world), *every_page(world, "member"), imported]
    pages = [each for each in answers if each.status == 200]
    linked = set()
    for page in pages:
        for target in re.findall(r'(?:href|<form[^>]* action)="([/?][^"]*)"', page.text):
            try:
                route = route_of(urljoin(page.url, unescape(target)))
            except Resolver404:
                continue
            linked |= {route} - {route_of(page.url)}
    routes = {route_of(page.url) for page in pages}
    assert [route for route in routes - linked if not ENTRANCES.match(route)] == []


@pytest.mark.parametrize("is_admin", [True, False])
def test_a_journal_club_meets_nothing_of_a_seminar(db, signed_in, is_admin):
    """Follows every link from the club's first page."""
    club = cast.make_group(**{f"{step}_mode": "off" for step in Step})
    me, other = cast.make_member(club, "Mia", is_admin=is_admin), cast.make_member(club, "Lee")
    for days, leader in (-5, other), (2, me), (9, other):
        cast.make_reading(club, f"Paper {days}", days=days, leader=leader)
    cast.make_comment(other, cast.make_post(me))
    client, found, seen = signed_in(me), {}, set()
    # The one page on which a club can become a seminar.
    seen.add("/g/lab/settings/steps/")
    waiting = {"/g/lab/", "/g/lab/search/?q=paper&kind="}
    while waiting:
        seen.add(url := waiting.pop())
        response = client.get(url)
        assert response.status_code in {200, 302}, url
        if "html" in response.headers.get("Content-Type", ""):
            waiting |= set(re.findall(r'href="(/g/lab/[^"#?]*)', response.text)) - seen
            if words := SEMINAR_WORDS.findall(strip_tags(response.text.replace("<", " <"))):
                found[url] = words
    assert len(seen) > 25
    assert found == {}
