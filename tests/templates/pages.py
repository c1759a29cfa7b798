"""The site's pages, from the table of addresses in tests/access, which knows them all."""

from urllib.parse import urlsplit

from django.urls import resolve

from tests.access.walking import TABLE, Walker


def every_page(world, viewer=None):
    """The answer for each address that gives a whole page, to the viewer or to whom it is for."""
    walker = Walker(world)
    lines = [line for line in TABLE if line.verb == "GET" and not line.is_api]
    answers = [walker.ask(line, viewer or _meant_for(line)) for line in lines]
    return [each for each in answers if "<main" in each.text and _is_html(each)]


def route_of(url):
    return resolve(urlsplit(url).path).route


def _is_html(answer):
    return answer.headers["Content-Type"].startswith("text/html")


def _meant_for(line):
    if line.word in {"anyone", "key", "gone"}:
        return "signed out"
    return line.who.viewers[0] if line.who.viewers else "member"
