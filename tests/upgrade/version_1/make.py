"""How the fixtures beside this file were made. Everyone in them is invented.

Run it from a checkout of commit 1e5b26a, with an empty PostgreSQL database and pg_dump at hand:

    PYTHONPATH=. python PATH/TO/make.py postgres://user@host/empty_database
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import django
import time_machine

HERE, DATA = Path(__file__).parent, Path(tempfile.mkdtemp())
os.environ.update(
    DJANGO_SETTINGS_MODULE="readinggroup.settings",
    READINGGROUP_DATA_DIR=str(DATA),
    READINGGROUP_PAPER_LOOKUP="off",
    EMAIL_URL="memorymail://",
)
django.setup()


def january(day, hour=12):
    return datetime(2027, 1, day, hour, tzinfo=UTC)


def play(clock):
    """Two weeks of a public seminar. Returns what its people hold: logins, tokens and links."""
    from django.core.files.base import ContentFile
    from PIL import Image

    from posts import actions as posts
    from posts.actions.drafts import save_draft
    from posts.actions.files import upload_file
    from posts.progress.actions import nudge_members
    from posts.progress.tasks import remind_due
    from posts.sheets import Place, Sheet
    from posts.summary.actions import publish_summary
    from posts.summary.tasks import draft_due
    from readinggroup.accounts import actions as accounts
    from readinggroup.accounts.own_account import create_api_token, request_new_address
    from readinggroup.groups import joining
    from readinggroup.groups.actions import found_group
    from readinggroup.groups.invitation_links import Route, make_link
    from readinggroup.groups.notifications.actions import connect_chat
    from readinggroup.groups.roster.actions import remove_members, set_taking_part
    from readinggroup.groups.roster.importing import add_people
    from readinggroup.groups.roster.reading import read_roster
    from readinggroup.outbox.delivery import deliver
    from readings import actions as readings
    from readings.absences.actions import extend_deadline, go_away, skip_reading
    from readings.papers.actions import attach_pdf
    from readings.schedule.swaps import offer_swap
    from readings.suggestions.actions import set_vote, suggest_paper

    host = accounts.prove_address("ada@example.org")
    host.name, host.is_site_admin = "Ada Admin", True
    host.save()
    ada = found_group(admin=host, takes_part=False, slug="lab", name="Lab", privacy="public")
    group, names = ada.group, ["Lee Leader", "Mia Müller", "Pat Peer", "Gus Gone", "Rex Removed"]
    roster = "\n".join(f"{name} <{name[:3].lower()}@example.org>" for name in names)
    add_people(group=group, roster=read_roster(roster), inviter=ada)
    users = [accounts.prove_address(f"{name[:3].lower()}@example.org") for name in names]
    lee, mia, pat, gus, rex = (user.members.get() for user in users)

    clock.move_to(january(1))
    past = readings.announce_reading(
        actor=lee, papers=["Counting Sheep"], meets_at=january(7, 16), note="Read *section 3*."
    )
    attach_pdf(actor=lee, paper=past.papers[0], file=ContentFile(b"%PDF-1.4 sheep"))
    skip_reading(actor=gus, reading=past)
    for member in (mia, rex):
        readings.claim_paper(
            actor=member, reading=past, paper="Herding Cats", remark="It is short."
        )
    picture = io.BytesIO()
    Image.new("RGB", (4, 4), "teal").save(picture, "png")
    figure = upload_file(actor=mia, file=ContentFile(picture.getvalue(), "plot.png")).markdown
    paper = upload_file(actor=mia, file=ContentFile(b"%PDF-1.4 cats", "cats.pdf")).markdown
    slides = ContentFile(b"%PDF-1.4 slides", "slides.pdf")
    upload_file(actor=lee, file=slides, reading=past, is_public=True)
    text = f"The paper herds cats in *linear* time.[^a] {figure} {paper}\n\n[^a]: Ask @Lee."
    post = posts.publish_post(actor=mia, reading=past, kind="commentary", text="A first try.")
    wording = {"text": text, "title": "On cats", "takeaway": "Cats scale badly."}
    posts.change_post(actor=mia, post=post, paper=post.paper, tags=["NLP"], **wording)
    comment = posts.add_comment(actor=pat, on=post, text="Why not sheep?")
    posts.add_comment(actor=mia, on=post, parent=comment, text="They are too easy.")
    posts.publish_post(actor=rex, reading=past, kind="commentary", text="Cats resist herding.")
    clock.move_to(january(7, 9))
    posts.publish_post(actor=pat, reading=past, kind="commentary", text="Late, but 羊 count.")
    publish_summary(actor=lee, reading=past)

    clock.move_to(january(8))
    coming = readings.announce_reading(
        actor=ada, leader=pat, papers=["Naming Goats"], meets_at=january(14, 16)
    )
    planned = readings.plan_reading(actor=ada, leader=lee, meets_at=january(21, 16))
    dropped = readings.plan_reading(actor=ada, leader=gus, meets_at=january(19, 16))
    readings.claim_paper(actor=mia, reading=coming, paper="Shearing Llamas")
    extend_deadline(actor=pat, reading=coming, step="claim", due=january(13, 20), member=gus)
    go_away(actor=mia, first_day=date(2027, 2, 1), last_day=date(2027, 2, 9))
    idea = suggest_paper(actor=mia, paper="Walking Geese", reason="It has a good proof.")
    suggest_paper(actor=pat, paper="Walking Geese", reason="I could lead it.")
    set_vote(actor=lee, suggestion=idea, is_for=True)
    save_draft(actor=mia, sheet=Sheet(Place(mia.pk, "note"), {"text": "Unsent", "title": "Idea"}))
    trashed = posts.publish_post(actor=lee, kind="note", text="Never mind.")
    posts.add_comment(actor=pat, on=trashed, text="I do mind.")
    posts.delete_writing(actor=lee, writing=trashed)
    remove_members(actor=ada, members=[rex])
    remind_due()
    deliver()

    # From here on, no mail is sent.
    clock.move_to(january(13, 13))
    lee.post_mail = "at_once"
    lee.save()
    connect_chat(actor=ada, webhook="https://chat.example.org/hooks/invented")
    [ivy] = add_people(group=group, roster=read_roster("Ivy Invited <ivy@example.org>")).new
    readings.change_reading(actor=pat, reading=coming, place="Room 2")
    readings.cancel_reading(actor=ada, reading=dropped, reason="Snow")
    offer_swap(actor=lee, reading=planned, wanted=coming)
    posts.publish_post(actor=mia, kind="note", text=f"Again, for @Pat: {figure}")
    private = posts.publish_post(actor=gus, kind="note", text="Off topic.", group_only=True)
    posts.delete_writing(actor=ada, writing=private)
    nudge_members(actor=pat, reading=coming)
    link = joining.open_join_link(actor=ada, days=7, needs_approval=True)
    joining.ask_to_join(link=link, user=accounts.prove_address("jo@example.org"), name="Jo Joiner")
    accounts.request_sign_in_mail(email=gus.email, destination="/", network="::1")
    request_new_address(user=lee.user, email="lee@example.net", network="::1")
    remind_due()
    draft_due()
    set_taking_part(actor=ada, members=[ada], takes_part=True)
    clock.shift(timedelta(minutes=1))
    return {
        "logins": {each.email: log_in(each.user) for each in (ada, mia)},
        "token": create_api_token(user=mia.user, name="Script"),
        "sign_in_link": accounts.make_sign_in_link(pat.email),
        "invitation": make_link(group.members.get(email=ivy.email), Route.MAILED),
    }


def log_in(user):
    from django.test import Client

    client = Client()
    client.force_login(user)
    return client.session.session_key


def manage(*arguments, **environment):
    command = [sys.executable, "manage.py", *arguments]
    subprocess.run(command, env=os.environ | environment, check=True)


def dump_on_postgresql(url, snapshot):
    load = "from readinggroup.hosting.backups.databases import load_snapshot as load"
    manage("shell", "--command", f"{load}; load({str(snapshot)!r})", DATABASE_URL=url)
    options = ["--inserts", "--no-owner", "--no-privileges"]
    lines = subprocess.check_output(["pg_dump", *options, url], text=True).splitlines(True)
    return "".join(line for line in lines if not line.startswith(("\\restrict", "\\unrestrict")))


def main(url):
    from django.core import mail
    from django.core.management import call_command
    from django.test import Client
    from django.utils import timezone

    from readinggroup.groups.models import Group
    from readinggroup.hosting.backups.databases import save_snapshot
    from readinggroup.outbox.delivery import deliver

    with time_machine.travel(datetime(2026, 12, 20, tzinfo=UTC)) as clock:
        call_command("prepare")
        facts = play(clock) | {"now": timezone.now().isoformat()}
        call_command("backup", HERE / "backup.zip")
        call_command("export_group", "lab", HERE / "export.zip")
        save_snapshot(snapshot := DATA / "snapshot.sqlite3")

        client = Client(SERVER_NAME="localhost")
        client.cookies["sessionid"] = facts["logins"]["ada@example.org"]
        facts["participation"] = client.get("/g/lab/participation.csv").text.splitlines()
        Group.objects.update(chat_webhook="")
        mail.outbox = []
        deliver()
        facts["mail"] = sorted([each.to[0], each.subject] for each in mail.outbox)

    (HERE / "facts.json").write_text(json.dumps(facts, indent=2, ensure_ascii=False) + "\n")
    with zipfile.ZipFile(HERE / "data.zip", "w", zipfile.ZIP_DEFLATED) as folder:
        folder.write(snapshot, "readinggroup.sqlite3")
        for file in [DATA / "secret", *(DATA / "files").rglob("*")]:
            folder.write(file, file.relative_to(DATA))
        folder.writestr("postgresql.sql", dump_on_postgresql(url, snapshot))


main(sys.argv[1])
