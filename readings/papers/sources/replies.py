"""Telling an answer from "no such paper" and from "not now"."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from readinggroup import http

from ..citations.record import one_line


class BusyError(Exception):
    """The service is down, slow or over its limit."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds


def fetch(
    url: str, headers: Mapping[str, str] | None = None, max_bytes: int = http.MAX_BYTES
) -> http.Reply | None:
    try:
        reply = http.get(url, headers=headers, max_bytes=max_bytes)
    except http.RefusedError:
        return None
    except http.UnreachableError as error:
        raise BusyError from error
    if reply.says_try_later:
        raise BusyError(reply.retry_after)
    return reply if reply.status == HTTPStatus.OK else None


def fetch_json(url: str, headers: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Empty if there is no answer, or if a web page came in its place."""
    reply = fetch(url, headers)
    try:
        found = json.loads(reply.text) if reply else {}
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def fetch_xml(url: str) -> Element:
    reply = fetch(url)
    try:
        return ElementTree.fromstring(reply.body) if reply else Element("nothing")
    except (ParseError, ValueError):
        return Element("nothing")


def text_of(element: Element, path: str) -> str:
    """With the text of its children, which is where a title's italics are."""
    found = element.find(path)
    return "" if found is None else one_line("".join(found.itertext()))
