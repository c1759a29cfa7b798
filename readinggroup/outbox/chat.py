"""Posting to a chat service's webhook, with the text made harmless for that service."""

import html
import re
from datetime import timedelta

from django.db import models
from django.utils.text import Truncator

from .messages import AddressedChat, Chat, PutOffError, RejectedError

# Escaping can double it, and Discord takes 2,000 characters with the link.
TEXT_LENGTH = 800
ZERO_WIDTH_SPACE = "\u200b"
MARKDOWN_MARKS = re.compile(r"[\\`*_~|\[\]<>#]")


class Service(models.TextChoices):
    SLACK = "slack", "Slack"
    MATTERMOST = "mattermost", "Mattermost"
    DISCORD = "discord", "Discord"


def payload(chat: Chat, service: str) -> dict[str, object]:
    # Mattermost pings for a bare @channel and for Slack's <!channel>, escaped or not.
    text = re.sub(r"@|<(?=!)", rf"\g<0>{ZERO_WIDTH_SPACE}", chat.text)
    text = Truncator(text).chars(TEXT_LENGTH)
    if service == Service.SLACK:
        return {"text": f"{html.escape(text, quote=False)}\n<{chat.url}>"}
    text = MARKDOWN_MARKS.sub(r"\\\g<0>", text)
    if service == Service.DISCORD:
        return {"content": f"{text}\n<{chat.url}>", "allowed_mentions": {"parse": []}}
    return {"text": f"{text}\n{chat.url}"}


def post(message: AddressedChat) -> None:
    from readinggroup import http  # Heavy, and most sites have no chat.

    try:
        reply = http.post_json(message.webhook, payload(message.chat, message.service))
    except http.RefusedError as error:
        raise RejectedError(str(error)) from error
    except http.FetchError as error:
        raise PutOffError(str(error)) from error
    reason = f"HTTP {reply.status}"
    if reply.says_try_later:
        raise PutOffError(reason, timedelta(seconds=reply.retry_after or 0))
    if reply.status >= 300:
        raise RejectedError(reason)
