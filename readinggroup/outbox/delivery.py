"""Sending what is due: lease a row, compose it, send it outside any transaction, record that."""

import logging
import time
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from readinggroup.text import storable

from . import chat, leases, mail
from .composers import composer_of
from .messages import (
    AddressedChat,
    Mail,
    MailServerError,
    PutOffError,
    RejectedError,
    UnreachableError,
)
from .models import ERROR_LENGTH, Bounce, Channel, Message, MessageQuerySet, Status

logger = logging.getLogger(__name__)

FIRST_WAIT = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=10)


def deliver(*, key: str | None = None, seconds: float = float("inf")) -> bool:
    """Send all that is due, or just one key's message. False means that time ran out first."""
    stop = time.monotonic() + seconds
    messages = Message.objects.filter(key=key) if key else Message.objects.all()
    leases.release_lapsed()
    _close_hopeless(messages)
    if not settings.MAIL_IS_SET_UP:
        messages = messages.exclude(channel=Channel.MAIL)
    with closing(mail.MailServer()) as server:
        while message := leases.take(messages):
            try:
                _attempt(message, server)
            except MailServerError as error:
                logger.warning("The mail server takes no mail: %s", error)
                _try_later(message, str(error), backs_off=not isinstance(error, UnreachableError))
                # The rest would fail too, each after its own timeout. The next sweep tries again.
                messages = messages.exclude(channel=Channel.MAIL)
            if time.monotonic() > stop:
                return False
    return True


def _close_hopeless(messages: MessageQuerySet) -> None:
    now = timezone.now()
    hopeless = {Status.EXPIRED: messages.due().filter(expires_at__lte=now)}
    if not settings.MAIL_IS_SET_UP:
        hopeless[Status.NOT_SENT] = messages.due().filter(channel=Channel.MAIL)
    for status, rows in hopeless.items():
        # Looking first keeps an idle sweep from taking SQLite's write lock.
        if rows.exists():
            rows.update(status=status, finished_at=now)


def _attempt(message: Message, server: mail.MailServer) -> None:
    try:
        with leases.renewing(message):
            sent = _send(message, server)
    except MailServerError:
        raise
    except PutOffError as error:
        _try_later(message, str(error), put_off=True, at_least=error.wait)
    except RejectedError as error:
        _finish(message, Status.FAILED, str(error))
        Bounce.objects.update_or_create(address=message.to, defaults={"reason": _short(str(error))})
    except Exception as error:
        logger.exception("Message %s could not be composed", message.pk)
        # Only the kind of error is kept: its text could quote the message.
        _try_later(message, type(error).__name__)
    else:
        _finish(message, Status.SENT if sent else Status.DECLINED)
        if sent and (bounce := Bounce.objects.filter(address=message.to).first()):
            bounce.delete()


def _send(message: Message, server: mail.MailServer) -> bool:
    # A composer may activate its reader's zone, which then holds until the mail is rendered.
    with timezone.override(None):
        try:
            composed = composer_of(message.kind).compose(**message.arguments)
        except ObjectDoesNotExist:
            return False
        match composed:
            case Mail():
                message.to = composed.to or message.to
                server.send(mail.build(composed, to=message.to, uid=message.uid))
            case AddressedChat():
                chat.post(composed)
    return composed is not None


def _try_later(
    message: Message,
    error: str,
    *,
    put_off: bool = False,
    backs_off: bool = True,
    at_least: timedelta = timedelta(),
) -> None:
    doublings = min(message.tries - 1, 10) if backs_off else 0
    wait = min(FIRST_WAIT * 2**doublings, LONGEST_WAIT)
    next_try_at = min(timezone.now() + max(wait, at_least), message.expires_at)
    _record(
        message,
        status=Status.WAITING,
        next_try_at=next_try_at,
        error=_short(error),
        put_off=put_off,
    )


def _finish(message: Message, status: Status, error: str = "") -> None:
    _record(message, status=status, to=message.to, error=_short(error), finished_at=timezone.now())


def _record(message: Message, **fields: object) -> None:
    """Outwait a locked, full or absent database, since an unrecorded message would go twice."""
    while True:
        try:
            Message.objects.filter(pk=message.pk).update(**fields)
            return
        except (InterfaceError, OperationalError):
            if timezone.now() > message.expires_at:
                raise
            connection.close_if_unusable_or_obsolete()
            time.sleep(1)


def _short(error: str) -> str:
    return " ".join(storable(error).split())[:ERROR_LENGTH]
