"""What the site admin's checklist and `doctor` look at, and how to mend each thing."""

import shutil
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.addresses import address_is_loopback
from readinggroup.outbox.models import Channel, Message, Status
from readinggroup.times import moment

from . import health
from .backups import automatic

LOW_DISK_BYTES = 500 * 1024 * 1024
FULL_DISK_BYTES = 50 * 1024 * 1024
BACKUP_OVERDUE = timedelta(days=2)


class Level(StrEnum):
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"


@dataclass(frozen=True)
class Finding:
    subject: str
    level: Level
    state: str
    remedy: str = ""
    # Lines for the settings file.
    example: str = ""


def checklist() -> list[Finding]:
    """Those findings that need no connection to anything but the database."""
    return [public_address(), mail(), sweeps(), backups(), disk()]


def public_address() -> Finding:
    subject, url = _("Public address"), {"url": settings.SITE_URL}
    if address_is_loopback():
        state = _("Links lead to %(url)s, which opens on this computer only.") % url
    elif not settings.SITE_URL.startswith("https:"):
        state = _("%(url)s is not https, so passwords cross the network unprotected.") % url
    else:
        return Finding(subject, Level.GOOD, _("Links lead to %(url)s.") % url)
    remedy = _("Put the site behind an https proxy such as Caddy, and set its address:")
    example = "READINGGROUP_URL=https://reading.example.org"
    return Finding(subject, Level.WARNING, state, remedy, example)


def mail() -> Finding:
    if not settings.MAIL_IS_SET_UP:
        return Finding(
            _("Mail"),
            Level.WARNING,
            _("There is no mail server, so no invitation or reminder is sent."),
            _("Set the mail server that your university or mail provider gives you:"),
            "EMAIL_URL=smtp+tls://name:password@smtp.example.org:587\n"
            "DEFAULT_FROM_EMAIL=reading@example.org",
        )
    mails = Message.objects.filter(channel=Channel.MAIL).order_by("-pk")
    failed = mails.waiting().filter(put_off=False).exclude(error="").first()
    sent = mails.filter(status=Status.SENT).first()
    if failed and not (sent and sent.finished_at and sent.finished_at > failed.send_at):
        return mail_fails(failed.error)
    if health.mail_has_stopped():
        return mail_fails(failed.error if failed else _("no worker has tried to send it"))
    if not sent:
        state = _("A mail server is set, but no mail has gone through it lately.")
        return Finding(_("Mail"), Level.WARNING, state, _("Send yourself a test mail."))
    state = _("Mail leaves from %(sender)s.") % {"sender": settings.DEFAULT_FROM_EMAIL}
    return Finding(_("Mail"), Level.GOOD, state)


def mail_fails(reason: str) -> Finding:
    return Finding(
        _("Mail"),
        Level.BAD,
        _("Mail is not leaving: %(reason)s") % {"reason": reason},
        _("Check the host, port, name and password in EMAIL_URL. Waiting mail will follow."),
    )


def sweeps() -> Finding:
    last = health.last_sweep()
    state = _("The last sweep was on %s.") % moment(last) if last else _("No sweep has run yet.")
    if last and not health.sweeps_have_stopped():
        return Finding(_("Worker"), Level.GOOD, state)
    return worker_fails(state)


def worker_fails(state: str) -> Finding:
    remedy = _("Start or restart “readinggroup serve”, and read what it prints.")
    return Finding(_("Worker"), Level.BAD, state, remedy)


def backups() -> Finding:
    subject = _("Backups")
    if connection.vendor != "sqlite":
        state = _("On PostgreSQL they are the host's to schedule: “readinggroup backup FILE”.")
        return Finding(subject, Level.GOOD, state)
    made, folder = automatic.last_daily(), settings.BACKUP_DIR
    if made and timezone.now() - made > BACKUP_OVERDUE:
        state = _("The last daily backup was on %s.") % moment(made)
        remedy = _("See that the site is running and that the disk has room for one.")
        return Finding(subject, Level.WARNING, state, remedy)
    state = _("One is made each day in %s. Copy them to another machine now and then.") % folder
    return Finding(subject, Level.GOOD, state)


def disk() -> Finding:
    free = shutil.disk_usage(settings.DATA_DIR).free
    state = _("%(size)s is free for %(folder)s.") % {
        "size": filesizeformat(free),
        "folder": settings.DATA_DIR,
    }
    if free > LOW_DISK_BYTES:
        return Finding(_("Disk"), Level.GOOD, state)
    level = Level.WARNING if free > FULL_DISK_BYTES else Level.BAD
    return Finding(_("Disk"), level, state, _("Move old backups elsewhere, or enlarge the disk."))
