"""Reads urls.txt, and makes its requests one at a time, undoing each."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import parse_qsl

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.http import SimpleCookie
from django.test import Client

from tests import cast

from .markers import text_of
from .viewers import WHO
from .world import BLOG

UPLOADS = {"notes.txt": b"Notes", "papers.bib": b"@misc{a, title={New}}", "blog.xml": BLOG}


@dataclass(frozen=True)
class Line:
    verb: str
    word: str
    path: str
    form: str = ""

    def __str__(self):
        return f"{self.verb} {self.path}"

    @property
    def method(self):
        return self.verb.rstrip("!?")

    @property
    def who(self):
        return WHO[self.word]

    @property
    def is_api(self):
        return self.path.startswith("/api/")

    def url(self, ids, slug="lab"):
        path = self.path.format_map(ids)
        return path if path.startswith("/") else f"/g/{slug}/{path.removeprefix('.')}"

    def by(self, verb):
        return replace(self, verb=verb)


def read_table():
    rows = Path(__file__).with_name("urls.txt").read_text().splitlines()
    cells = [row.split(maxsplit=3) for row in rows if row and not row.startswith("#")]
    lines = [Line(verb, *rest) for verbs, *rest in cells for verb in verbs.split(",")]
    # Pages first, since a file that a POST deletes does not come back with the transaction.
    return sorted(lines, key=lambda line: line.verb != "GET")


TABLE = read_table()


@dataclass(frozen=True)
class Answer:
    line: Line
    viewer: str
    url: str
    status: int
    headers: dict
    text: str
    has_written: bool

    def __str__(self):
        return f"{self.line} as {self.viewer}: {self.status} {self.headers.get('Location', '')}"

    @property
    def is_sent_to_sign_in(self):
        return self.headers.get("Location", "").startswith("/sign-in/?next=")


class Walker:
    def __init__(self, world):
        self.ids = world.ids
        self.client = Client()
        self.sessions = {viewer: _session_of(user) for viewer, user in world.users.items()}
        self.tokens = {viewer: cast.make_token(user) for viewer, user in world.users.items()}

    def ask(self, line, viewer, slug="lab"):
        url, writes = line.url(self.ids, slug), []

        def note(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            changes_rows = sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount
            writes.append(changes_rows or sql.startswith("INSERT"))
            return result

        with transaction.atomic(), connection.execute_wrapper(note):
            response = self._send(line, url, viewer)
            transaction.set_rollback(True)
        headers, text = dict(response.headers), text_of(response)
        return Answer(line, viewer, url, response.status_code, headers, text, any(writes))

    def _send(self, line, url, viewer):
        send, form = getattr(self.client, line.method.lower()), line.form.format_map(self.ids)
        self.client.cookies = SimpleCookie()
        if line.is_api:
            token = self.tokens.get(viewer)
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            body = f"{{{form}}}"
            return self.client.generic(line.method, url, body, "application/json", headers=headers)
        if viewer in self.sessions:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = self.sessions[viewer]
        if line.method != "POST":
            return send(url)
        return send(
            url, {"button": ""} | {name: upload_or_text(text) for name, text in parse_qsl(form)}
        )


def upload_or_text(text):
    return SimpleUploadedFile(text[1:], UPLOADS[text[1:]]) if text.startswith("@") else text


def _session_of(user):
    client = Client()
    client.force_login(user)
    session = client.session
    session["signed_in_at"] = time.time()
    session.save()
    return session.session_key
