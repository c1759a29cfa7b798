"""A data folder, a backup and a group's export from the first release open whole."""

import json
from datetime import datetime
from urllib.parse import urlsplit

import pytest

from .released import (
    FACTS,
    FIXTURES,
    install_data_folder,
    lost,
    tables_of_backup,
    tables_of_export,
    uploads_in,
)

pytestmark = pytest.mark.site

# Not users' data: the frameworks' own tables, the search engine's, and the sweeps' bookkeeping.
MADE_AFRESH = {"django_", "auth_", "sqlite_", "search_", "hosting_", "progress_round"}
# Columns whose content lives elsewhere today. A check below finds each in its new home.
MOVED = {"outbox_message.composer", "outbox_message.arguments", "suggestions_suggestion.reason"}
MOVED |= {f"posts_attachment.{column}" for column in ("post_id", "comment_id", "audience")}
MOVED_IN_EXPORT = {"suggestions.reason", "attachments.post", "attachments.comment"}
MOVED_IN_EXPORT |= {"attachments.audience"}

# Run inside the site. The chat's host is invented, so its messages are written but not posted.
SEND = """
from unittest.mock import patch
from readinggroup.outbox.delivery import deliver
with patch("readinggroup.outbox.chat.post", lambda message: print(message.chat.text)):
    deliver()
"""
BROWSE = """
import json
from django.test import Client
pages = {{}}
for name, (login, path, headers) in {requests!r}.items():
    client = Client(SERVER_NAME="localhost", headers=headers)
    client.cookies["sessionid"] = login
    if "@" in login:
        client.force_login(User.objects.get(email=login))
    reply = client.get(path, follow=True)
    pages[name] = [reply.status_code, reply.getvalue().decode(errors="replace")]
print(json.dumps(pages))
"""
ADA, MIA = FACTS["logins"].values()


def browse(site, refused=(), **requests):
    """Each request is a login's key or an address, a path, and headers. `refused` get a 403."""
    pages = json.loads(site.shell(BROWSE.format(requests=requests)))
    expected = dict.fromkeys(pages, 200) | dict.fromkeys(refused, 403)
    assert {name: status for name, (status, _) in pages.items()} == expected
    return {name: text for name, (_, text) in pages.items()}


def check_group(site, admin, member):
    attachments = tables_of_export(FIXTURES / "export.zip")["attachments"]
    files = {each["name"]: f"/g/lab/files/{each['key']}/" for each in attachments}
    pages = browse(
        site,
        participation=(admin, "/g/lab/participation.csv", {}),
        this_week=(member, "/g/lab/", {}),
        posts=(member, "/g/lab/posts/", {}),
        search=(member, "/g/lab/search/?q=herds", {}),
        suggestions=(member, "/g/lab/suggestions/", {}),
        paper=(admin, files["cats.pdf"], {}),
        paper_from_outside=("", files["cats.pdf"], {}),
        refused=["paper_from_outside"],
        figure=("", files["plot.png"], {}),
        slides=("", files["slides.pdf"], {}),
    )
    assert set(FACTS["participation"]) <= set(pages["participation"].splitlines())
    assert "Shearing Llamas" in pages["this_week"]
    assert "Late, but 羊 count." in pages["posts"]
    assert "On cats" in pages["search"]
    assert "It has a good proof." in pages["suggestions"]
    assert "I could lead it." in pages["suggestions"]
    assert pages["paper"] == "%PDF-1.4 cats"
    assert pages["slides"] == "%PDF-1.4 slides"

    site.shell("from posts.actions.rendering import render_again; render_again()")
    lee = site.shell('print(Member.objects.get(name="Lee Leader").pk)')
    stream = browse(site, posts=(member, "/g/lab/posts/", {}))["posts"]
    assert f'href="/g/lab/people/{lee}/">@Lee</a>' in stream

    # The figure belonged to this post, and a note shows it too.
    site.shell('Post.objects.filter(title="On cats").update(audience="group")')
    assert "PNG" in browse(site, figure=("", files["plot.png"], {}))["figure"]


def check_site(site, tmp_path, *, but=frozenset()):
    site.run("backup", today := tmp_path / "today.zip")
    old = tables_of_backup(FIXTURES / "backup.zip", tmp_path / "old")
    new = tables_of_backup(today, tmp_path / "new")
    assert list(lost(old, new, but=MADE_AFRESH | MOVED | but)) == []
    assert uploads_in(today) == uploads_in(FIXTURES / "backup.zip")

    check_group(site, ADA, MIA)
    pages = browse(
        site,
        drafts=(MIA, "/g/lab/drafts/", {}),
        api=("", "/api/v1/me", {"Authorization": f"Bearer {FACTS['token']}"}),
        link=("", urlsplit(FACTS["sign_in_link"]).path, {}),
        invitation=("", urlsplit(FACTS["invitation"]).path, {}),
    )
    assert "Idea" in pages["drafts"]
    assert "mia@example.org" in pages["api"]
    assert "pat@example.org" in pages["link"]
    assert "Ivy Invited" in pages["invitation"]


def test_a_data_folder_opens_whole_and_its_waiting_mail_goes(site, tmp_path):
    install_data_folder(site)
    check_site(site, tmp_path)

    chat = site.shell(SEND)
    sent = sorted([mail["To"], mail["Subject"]] for mail in site.mail)
    reminder = ["ivy@example.org", "Your commentary is due Wed 13 Jan, 11:59 pm UTC"]
    assert sorted([*sent, reminder]) == FACTS["mail"], "Only Ivy, who has not joined, gets less."
    assert "is cancelled. Snow" in chat

    next_morning = datetime.fromisoformat(FACTS["now"]).replace(day=14, hour=8)
    site.run("shell", "--command", SEND, TEST_NOW=next_morning.isoformat())
    assert site.mail_to("pat@example.org", "1 new post")


def test_a_backup_opens_whole(site, tmp_path):
    site.run("restore", FIXTURES / "backup.zip")
    # Restoring gives up the mail that was due, since the old site may have sent it.
    check_site(site, tmp_path, but={"outbox_message.status", "outbox_message.finished_at"})


def test_an_export_opens_whole(site, tmp_path):
    site.run("import-group", FIXTURES / "export.zip")
    site.run("export-group", "lab", today := tmp_path / "today.zip")
    old, new = tables_of_export(FIXTURES / "export.zip"), tables_of_export(today)
    assert list(lost(old, new, but=MOVED_IN_EXPORT)) == []
    assert uploads_in(today) == uploads_in(FIXTURES / "export.zip")

    for address in FACTS["logins"]:
        site.run("api-token", address)
    check_group(site, *FACTS["logins"])


def test_each_kind_of_message_that_it_could_store_has_a_composer(site):
    code = """
from importlib import import_module
from readinggroup.outbox.composers import composer_of
kinds = import_module("readinggroup.outbox.migrations.0003_name_kinds").KINDS.values()
print(len({composer_of(kind) for kind in kinds}))
"""
    assert site.shell(code) == "33"
