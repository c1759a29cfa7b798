"""Composers of chat messages. A channel may hold non-members, so they carry no call link."""

from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute
from readinggroup.groups.models import Group
from readinggroup.groups.notifications.composers import group_chat
from readinggroup.outbox.messages import Chat
from readinggroup.times import moment
from readings.models import Reading

from . import news


@group_chat("chat_announcement")
def announcement(group: Group, *, reading_id: int, notice: int) -> Chat | None:
    reading = news.announced(group, reading_id)
    if reading and reading.leader:
        return _about(reading, _("%(title)s, led by %(leader)s: %(when)s"))
    return _about(reading, _("%(title)s: %(when)s"))


@group_chat("chat_change")
def change(group: Group, *, reading_id: int, notice: int) -> Chat | None:
    reading = news.changed(group, reading_id, notice)
    return _about(reading, _("New time or place for %(title)s: %(when)s"))


@group_chat("chat_restoration")
def restoration(group: Group, *, reading_id: int, notice: int) -> Chat | None:
    return _about(news.changed(group, reading_id, notice), _("The meeting is back on: %(when)s"))


@group_chat("chat_swap")
def swap(group: Group, *, reading_id: int, other_id: int, notice: int) -> Chat:
    readings = [news.coming(group).held().get(pk=pk) for pk in (reading_id, other_id)]
    return Chat(news.of_swap(readings), absolute(readings[0].get_absolute_url()))


@group_chat("chat_cancellation")
def cancellation(group: Group, *, reading_id: int, notice: int) -> Chat | None:
    reading = news.cancelled(group, reading_id, notice)
    return _about(reading, _("The meeting on %(moment)s is cancelled. %(reason)s"))


def _about(reading: Reading | None, text: str) -> Chat | None:
    if reading is None:
        return None
    with timezone.override(reading.group.zone):
        meets = moment(reading.meets_at)
    words = {
        "title": reading,
        "leader": reading.leader,
        "moment": meets,
        "when": " · ".join(filter(None, [meets, reading.public_place])),
        "reason": reading.cancel_reason,
    }
    return Chat((text % words).strip(), absolute(reading.get_absolute_url()))
