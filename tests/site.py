"""The product as a host runs it: real processes, a fresh data folder and a real mail server.

    with running_site(tmp_path) as site:
        site.run("create-group", "lab", "--name", "Lab", "--admin", "ada@example.org")
        site.wait_for_mail("ada@example.org", "Lab")

With TEST_DATABASE_URL each site gets a new database on that server. With TEST_CELERY_BROKER_URL
it uses that broker, under a queue name of its own.
"""

import email
import email.policy
import os
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psycopg2
from aiosmtpd.controller import Controller

from readinggroup.cli import HOST_VARIABLES
from tests.ports import free_port

MANAGE = Path(__file__).parent.parent / "manage.py"
NOT_INHERITED = (*HOST_VARIABLES, "DJANGO_")
PATIENCE_SECONDS = 90


def wait_for(find, what="the condition"):
    """What `find` returns, as soon as that is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return found


class MailServer:
    """Keeps what it is sent in `received`. It can be stopped, and started again on its port."""

    def __init__(self):
        self.port = free_port()
        self.received = []
        self.controller = None

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.received.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None


class Site:
    def __init__(self, folder, environment, mail_server):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.data_dir = folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.mail_server = mail_server
        self.mail = mail_server.received
        self.process = None
        self.program = [sys.executable, MANAGE]
        self.environment = {
            **{name: v for name, v in os.environ.items() if not name.startswith(NOT_INHERITED)},
            "READINGGROUP_DATA_DIR": str(self.data_dir),
            "READINGGROUP_PAPER_LOOKUP": "off",
            **environment,
        }

    def run(self, *arguments, check=True, **environment):
        """Runs a command to its end. The result has `stdout`, `stderr` and `returncode`."""
        result = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment | environment,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not check or result.returncode == 0, result.stderr + result.stdout
        return result

    def shell(self, code):
        """What that Python prints when run inside the site, with every model imported."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def start(self, *arguments, command="serve"):
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self.program, command, "--port", str(self.port), *arguments],
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        wait_for(lambda: "://" in self.output or self.process.poll() is not None, "the start")
        assert self.process.poll() is None, self.output

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    @property
    def output(self):
        """All that `serve` has printed and logged."""
        return (self.folder / "output").read_text()

    @property
    def links(self):
        """The links to pages that `serve` printed. On a new site, the first is the set-up link."""
        return re.findall(r"https?://[^/\s]+/\S+", self.output)

    def request(self, path, data=None, headers=None):
        """The reply, with `status`, `headers` and `read()`, whatever its status."""
        request = urllib.request.Request(self.url + path, data, headers or {})
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return opener.open(request, timeout=PATIENCE_SECONDS)
        except urllib.error.HTTPError as reply:
            return reply

    def sign_in(self, link):
        """Presses the button of a sign-in link. Returns the headers that carry the login."""
        cookies = urllib.request.HTTPCookieProcessor()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
        page = opener.open(link).read().decode()
        fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
        opener.open(link, urlencode(fields).encode()).close()
        return {"Cookie": "; ".join(f"{each.name}={each.value}" for each in cookies.cookiejar)}

    def mail_to(self, address, subject=""):
        return [mail for mail in self.mail if address in mail["To"] and subject in mail["Subject"]]

    def wait_for_mail(self, address, subject=""):
        """The newest mail to that address with those words in its subject."""
        return wait_for(lambda: self.mail_to(address, subject), f"mail to {address}")[-1]


@contextmanager
def new_database(server_url):
    name = f"site_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(server_url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def new_site(folder, **environment):
    """A site that is not yet running. Set a variable to "" to leave it out, as EMAIL_URL=""."""
    with ExitStack() as stack:
        mail_server = MailServer()
        mail_server.start()
        stack.callback(mail_server.stop)
        services = {"EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}"}
        if "DATABASE_URL" not in environment and (server := os.environ.get("TEST_DATABASE_URL")):
            services["DATABASE_URL"] = stack.enter_context(new_database(server))
        if broker := os.environ.get("TEST_CELERY_BROKER_URL"):
            services |= {"CELERY_BROKER_URL": broker, "READINGGROUP_QUEUE": uuid.uuid4().hex}
        site = Site(folder, services | environment, mail_server)
        stack.callback(site.stop)
        yield site


@contextmanager
def running_site(folder, **environment):
    with new_site(folder, **environment) as site:
        site.start()
        yield site
