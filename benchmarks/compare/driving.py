"""Drives one side with wrk. A reply counts only if it is the real thing."""

import secrets
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
from bs4 import BeautifulSoup

from benchmarks import processes
from benchmarks.invented import Prose

from .sides import Side

CONNECTIONS = 16
SCRIPT = Path(__file__).with_name("wrk.lua")


@dataclass(frozen=True)
class Run:
    replies: int
    seconds: float
    processor_seconds: float
    memory_bytes: float

    @property
    def rate(self) -> float:
        return self.replies / self.seconds


def read_page(side: Side, row: str, *, seconds: int, gzip: bool) -> Run:
    """One reply is read in full. Each timed one must have its status, its size and its text."""
    page = side.pages[row]
    headers = {"Cookie": side.cookie, "Accept-Encoding": "gzip" if gzip else "identity"}
    reply = _get(page.url, headers)
    # Search results mark the word that was found.
    shown = reply.text.replace("<mark>", "").replace("</mark>", "")
    found = [text for text in page.texts if text in shown]
    if len(found) < (page.enough or len(page.texts)):
        sys.exit(f"{side.name} shows only {len(found)} of the expected texts at {page.url}.")
    text = "" if gzip else [each for each in ["", *found] if each in reply.text][-1]
    least_size = reply.num_bytes_downloaded * 9 // 10
    return _wrk(side, page.url, headers, seconds, "200", text, str(least_size))


def post_comments(side: Side, *, seconds: int) -> Run:
    """Sends the page's own form as a browser would, then counts the comments on that page."""
    headers = {"Cookie": side.commenter_cookie}
    page = _get(side.spare_urls.pop(), headers)
    box = BeautifulSoup(page.text, "html.parser").select_one("form textarea")
    form = box.find_parent("form")
    fields = {each["name"]: each.get("value", "") for each in form.select("input[type=hidden]")}
    signature = f"run{secrets.token_hex(4)}"
    fields[box["name"]] = f"{Prose().paragraph(2)} Signed {signature} NUMBER."
    if form.get("enctype") == "multipart/form-data":
        body = {"files": {name: (None, value) for name, value in fields.items()}}
    else:
        body = {"data": fields}
    request = httpx.Request("POST", page.url.join(form["action"]), **body)
    sending = headers | {"Content-Type": request.headers["Content-Type"]}
    sent = request.read().decode()
    run = _wrk(side, str(request.url), sending, seconds, "302", "#comment-", "0", sent)
    whole_thread = _get(f"{page.url}?comments=all", headers)
    if (kept := whole_thread.text.count(signature)) < run.replies:
        sys.exit(f"{side.name} accepted {run.replies} comments, but shows only {kept}.")
    return run


def _get(url: str, headers: dict[str, str]) -> httpx.Response:
    with httpx.Client(headers=headers, timeout=120, trust_env=False) as client:
        reply = client.get(url)
        # Following the redirect in httpx's own way would drop the cookie.
        return (
            client.get(reply.next_request.url) if reply.is_redirect else reply
        ).raise_for_status()


def _wrk(side: Side, url: str, headers: dict[str, str], seconds: int, *expected: str) -> Run:
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}", "--timeout=60", f"-s{SCRIPT}"]
    command += [f"-H{name}: {value}" for name, value in headers.items()]
    before = _when_idle(side)
    with subprocess.Popen([*command, url, "--", *expected], stdout=subprocess.PIPE) as wrk:
        time.sleep(seconds * 0.8)
        memory = processes.memory_bytes(*side.pids)
        real, unreal, microseconds = map(int, wrk.communicate()[0].splitlines()[-1].split())
    if unreal:
        sys.exit(f"{side.name} gave {unreal} wrong or lost replies, and {real} right, at {url}.")
    return Run(real, microseconds / 1e6, _when_idle(side) - before, memory)


def _when_idle(side: Side) -> float:
    """Its processor time once it has stopped working, so that it takes none from the other side."""
    before, after = -1.0, processes.processor_seconds(*side.pids)
    while after - before > 0.015:
        time.sleep(0.4)
        before, after = after, processes.processor_seconds(*side.pids)
    return after
