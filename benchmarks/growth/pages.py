"""A request for every URL, as the seminar's admin. What a request changes is rolled back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

from django.contrib import messages
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from benchmarks.invented import COMMON_WORD, RARE_WORD, Prose
from posts.models import Kind
from posts.sheets import Place, Sheet
from readinggroup.groups.models import Member
from readinggroup.groups.roster.forms import PreviewForm
from readings.calendar.actions import calendar_url
from tests import cast

from .inside import Cost, cost_of

# Other ways to ask for a page, which take other queries.
QUERIES = {
    "pages:posts": ["page=100"],
    "finding:search": [
        f"q={COMMON_WORD}",
        f"q={RARE_WORD}",
        f"q={COMMON_WORD[:3]}",
        "q=nothing",
        f"q={COMMON_WORD}&kind=",
        'q="of+the"&kind=comment',
    ],
    "finding:feed": ["kind=reading"],
    "api:search": [f"q={COMMON_WORD}"],
    "groups:people": ["q=a"],
    "library:index": [
        *("q=data", "q=nothing", "show=focus", "show=mine"),
        *(f"sort={order}" for order in ("read", "readers", "year", "title")),
    ],
}
ABOUT_A_CROWD = ["pages:this_week", "api:get_summary", "summary:edit", "summary:agenda"]
ABOUT_A_PLANNED_READING = {"readings:swap", "readings:step_down", "readings:delete"}
# Forms that are answered in place. Any other that is, has been refused.
ANSWERED_IN_PLACE = (
    *("api:", "groups:invite", "library:hints", "suggestions:import"),
    *("posts:autosave", "posts:preview", "posts:upload"),
)


@dataclass(frozen=True)
class Request:
    name: str
    method: str
    path: str
    body: dict[str, Any] | None = None

    @property
    def is_json(self) -> bool:
        return self.name.startswith("api:") and self.body is not None


class Tour:
    def __init__(self) -> None:
        admin = Member.objects.get(group__slug="seminar", is_admin=True)
        self.requests = _requests(admin)
        for crowd_admin in admin.user.members.filter(group__slug="crowd"):
            paths = _paths(crowd_admin)
            self.requests |= {f"{n}, crowded": Request(n, "get", paths[n]) for n in ABOUT_A_CROWD}
        token = cast.make_token(admin.user)
        self.client = Client(headers={"Host": "127.0.0.1", "Authorization": f"Bearer {token}"})
        self.client.force_login(admin.user)
        self.cookies = self.client.cookies

    def measure(self, label: str) -> Cost | None:
        """None if there is no page at that address."""
        request, replies = self.requests[label], []
        self.client.cookies = deepcopy(self.cookies)
        body = deepcopy(request.body)  # A file can be read only once.
        options = {"content_type": "application/json"} if request.is_json else {}

        def send() -> None:
            replies.append(getattr(self.client, request.method)(request.path, body, **options))
            replies[0].getvalue()

        if request.method == "get":
            cost = cost_of(send)
            return cost if replies[0].status_code < 400 else None
        with transaction.atomic():
            cost = cost_of(send)
            transaction.set_rollback(True)
        [reply] = replies
        told = messages.get_messages(reply.wsgi_request)
        right_status = 200 if request.name.startswith(ANSWERED_IN_PLACE) else 302
        if reply.status_code != right_status or any(m.level == messages.ERROR for m in told):
            raise RuntimeError(f"{label} was refused, with status {reply.status_code}.")
        return cost


_tour = cache(Tour)


def labels() -> list[str]:
    return list(_tour().requests)


def names() -> list[str]:
    return [name for name, _route in _routes(get_resolver())]


def measure(label: str) -> Cost | None:
    return _tour().measure(label)


def _requests(admin: Member) -> dict[str, Request]:
    found, bodies = {}, _bodies(admin)
    for name, path in _paths(admin).items():
        found[name] = Request(name, "get", path)
        for query in QUERIES.get(name, []):
            found[f"{name}?{query}"] = Request(name, "get", f"{path}?{query}")
        if name in bodies:
            method = "patch" if name == "api:change_reading" else "post"
            found[f"{name}, {method.upper()}"] = Request(name, method, path, bodies[name])
    return found


def _paths(admin: Member) -> dict[str, str]:
    """Those that need a one-time link, or a row that the seminar lacks, are left out."""
    group = admin.group
    reading = group.readings.announced().latest("meets_at")
    planned = group.readings.planned().order_by("meets_at").first()
    post = admin.posts.get(reading=reading, kind=Kind.COMMENTARY)
    values = {
        "g/": group.slug,
        "groups/": group.slug,
        "posts/": post.pk,
        "comments/": post.comments.get(author=admin).pk,
        "readings/": reading.pk,
        "choose/": planned and planned.pk,
        "claims/": admin.claims.get(reading=reading).pk,
        "papers/": post.paper_id,
        "parts/": f"paper-{post.paper_id}",
        "people/": admin.pk,
        "excuse/": admin.pk,
        "suggestions/": group.suggestions.values_list("pk", flat=True).first(),
        "tags/": group.tags.earliest("pk").slug,
        "write/": Kind.REFLECTION,
        "feed/": admin.feed_key,
        "calendar/": calendar_url(admin.user).rpartition("/")[2].removesuffix(".ics"),
    }
    month = (timezone.now() - timedelta(days=60)).strftime("%Y/%m")
    paths = {}
    for name, route in _routes(get_resolver()):
        own = {"readings/": values["choose/"]} if name in ABOUT_A_PLANNED_READING else {}
        # A parameter takes its value from the word before it.
        route = route.replace("<int:year>/<int:month>", month)
        template = re.sub(r"([\w-]+/)<[^>]+>", r"\1{\1}", route)
        with suppress(KeyError):
            paths[name] = "/" + template.format_map(values | own)
    return paths


def _routes(resolver: URLResolver, prefix: str = "", space: str = "") -> Iterator[tuple[str, str]]:
    for each in resolver.url_patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from _routes(each, route, f"{each.namespace}:" if each.namespace else space)
        else:
            yield f"{space}{each.name}", route


def _bodies(admin: Member) -> dict[str, dict[str, Any]]:
    group, prose = admin.group, Prose(seed=4)
    members = group.members.count()
    text, remark, title = prose.commentary(), prose.paragraph(2), prose.title()
    day = timezone.now().date() + timedelta(days=60)
    roster = "\n".join(f"{prose.name()} <new{number}@seminar.invalid>" for number in range(members))
    keep, drop = group.claims.order_by("pk").values_list("paper", flat=True)[:2]
    button_alone = """posts:pin posts:delete posts:delete_comment readings:cancel readings:delete
        readings:step_down readings:skip readings:withdraw_claim readings:clear_empty_dates
        readings:revoke_calendar summary:publish summary:mark progress:nudge progress:excuse
        suggestions:choose suggestions:remove finding:feeds sign_out end_other_logins
        hosting:test_mail api:publish_summary"""
    return {name: {} for name in button_alone.split()} | {
        "posts:comment_on_post": {"text": remark},
        "posts:comment_on_reading": {"text": remark},
        "posts:edit_comment": {"text": remark},
        "posts:write": {"text": text},
        "posts:write_note": {"text": text, "title": title, "tags": "one, two"},
        "posts:edit": {"text": text},
        "posts:autosave": {"text": text, "seal": Sheet(Place(admin.pk, Kind.NOTE)).seal},
        "posts:preview": {"text": text},
        "posts:upload": {"files": ContentFile(b"%PDF-1.4" + bytes(1_000_000), "slides.pdf")},
        "readings:claim": {"paper": title},
        "readings:away": {"first_day": day, "last_day": day},
        "library:hints": {"paper": group.papers.get(pk=keep).title[3:]},
        "library:merge": {"keep": keep, "drop": drop},
        "summary:arrange": {"do": "up"},
        "suggestions:index": {"paper": title},
        "suggestions:vote": {"vote": "yes"},
        "suggestions:import": {"file": ContentFile(prose.bibliography(4 * members), "all.bib")},
        "groups:invite": {"text": roster},
        "groups:confirm_invitations": {**PreviewForm.of(roster).data, "confirm": ""},
        "groups:change_people": {"action": "remove", "ticked": group.members.latest("pk").pk},
        "sign_in": {"email": admin.email},
        "api:announce_reading": {"papers": [title], "meets_at": day},
        "api:change_reading": {"place": "Room 101"},
        "api:claim_paper": {"paper": "arXiv:2101.00001"},
        "api:publish_post": {"kind": Kind.COMMENTARY, "text": text},
        "api:add_comment": {"text": remark},
    }
