import json
import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from readinggroup.groups.notifications.actions import connect_chat, notify_chat
from readinggroup.groups.notifications.composers import group_chat
from readinggroup.outbox.chat import Service, payload
from readinggroup.outbox.messages import Chat
from readinggroup.outbox.models import Message, Status

PAGE = "/g/lab/settings/chat/"


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.send_header("Retry-After", "90")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def channel(settings):
    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        host = f"127.0.0.1:{server.server_port}"
        server.posts, server.status, server.url = [], 200, f"http://{host}/hooks/s3cret"
        settings.INTERNAL_HOSTS = [host]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@group_chat("test_news")
def news(group):
    return Chat("News", "https://example.org/")


def tell(group):
    expires_at = timezone.now() + timedelta(days=1)
    notify_chat(group=group, key="news", composer=news, expires_at=expires_at)


def test_connecting_greets_the_channel_and_keeps_the_secret(admin, signed_in, channel, deliver):
    page = signed_in(admin).post(PAGE, {"webhook": channel.url}, follow=True)
    deliver()
    assert "Language Lab" in channel.posts[0]["text"]
    assert "s3cret" not in page.text + str(list(Message.objects.values()))


def test_only_admins_set_the_webhook(member, signed_in, channel):
    assert signed_in(member).post(PAGE, {"webhook": channel.url}).status_code == 403


def test_chat_needs_no_mail_server(admin, channel, deliver, settings):
    settings.MAIL_IS_SET_UP = False
    connect_chat(actor=admin, webhook=channel.url)
    deliver()
    assert len(channel.posts) == 1


def test_nothing_is_posted_after_disconnecting(admin, signed_in, channel, deliver):
    connect_chat(actor=admin, webhook=channel.url)
    signed_in(admin).post(PAGE, {"disconnect": ""})
    deliver()
    assert channel.posts == []


def test_a_private_address_is_refused_unless_the_host_allows_it(admin, channel, deliver, settings):
    settings.INTERNAL_HOSTS = []
    connect_chat(actor=admin, webhook=channel.url)
    deliver()
    assert (channel.posts, Message.objects.get().status) == ([], Status.FAILED)


def test_a_dead_webhook_is_reported_and_left_alone(admin, signed_in, channel, deliver):
    channel.status = 404
    connect_chat(actor=admin, webhook=channel.url)
    tell(admin.group)
    deliver()
    assert len(channel.posts) == 1
    assert "HTTP 404" in signed_in(admin).get(PAGE).text

    channel.status = 200
    connect_chat(actor=admin, webhook=channel.url)
    deliver()
    assert len(channel.posts) == 2


def test_a_rate_limit_is_obeyed(admin, channel, deliver, time_machine):
    channel.status = 429
    connect_chat(actor=admin, webhook=channel.url)
    counts = []
    for _ in range(3):
        deliver()
        counts.append(len(channel.posts))
        time_machine.move_to(timezone.now() + timedelta(seconds=60))
    assert counts == [1, 1, 2]


@pytest.mark.parametrize(
    ("webhook", "service"),
    [
        ("https://hooks.slack.com/services/T0/B0/x", "slack"),
        ("https://discord.com/api/webhooks/1/x", "discord"),
        ("https://chat.example.org/hooks/x", "mattermost"),
    ],
)
def test_the_service_is_told_from_the_address(admin, webhook, service):
    connect_chat(actor=admin, webhook=webhook)
    assert admin.group.chat_service == service


@pytest.mark.parametrize(
    "webhook", ["", "#papers", "ftp://example.org/x", "https://example.org/\0"]
)
def test_what_is_no_webhook_is_refused(admin, webhook):
    with pytest.raises(ValidationError):
        connect_chat(actor=admin, webhook=webhook)


@pytest.mark.parametrize("service", Service.values)
def test_no_title_can_ping_a_channel_or_disguise_a_link(service):
    title = "@channel @everyone <!here> <@U1> <@&7> @**all** <https://x.example|a> [a](b) " * 99
    body = payload(Chat(title, "https://example.org/g/lab/"), service)
    text, _, link = (body.get("text") or body["content"]).rpartition("\n")
    assert not re.search(r"@[\w*&\\]|<!|(?<!\\)<", text)
    assert service == "slack" or "[a](" not in text
    assert len(text + link) < 2000
    assert "https://example.org/g/lab/" in link
