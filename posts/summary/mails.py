"""The words of the messages about a summary."""

from collections.abc import Iterable

from django.urls import reverse
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute
from readinggroup.groups.models import Group, Member
from readinggroup.groups.notifications.composers import group_chat, member_mail
from readinggroup.outbox.messages import Chat, Mail

from .draft import Draft

PAPERS_LISTED = 30


@member_mail("draft_ready")
def draft_ready(member: Member, reading_id: int) -> Mail | None:
    reading = member.group.readings.announced().get(pk=reading_id)
    if not reading.is_run_by(member):
        return None
    draft = Draft(reading, member)
    if draft.post:
        return None
    context = {
        "reading": reading,
        "overview": draft.document.overview,
        "papers": [
            (paper, _names(post.author for post in posts))
            for paper, posts in list(draft.week.write_ups.items())[:PAPERS_LISTED]
        ],
        "awaited": _names(claim.member for claim in draft.week.awaited),
        "is_empty": not draft.week.commentaries,
        "action_url": absolute(reverse("summary:edit", args=[member.group.slug, reading.pk])),
        "action_label": _("Review and publish"),
    }
    subject = _("Your draft summary is ready: %(reading)s") % {"reading": reading}
    return Mail(subject, "summary/mail/draft_ready", context)


def _names(members: Iterable[Member]) -> list[str]:
    return [member.name for member in dict.fromkeys(members)]


@group_chat("chat_summary")
def summary_published(group: Group, post_id: int) -> Chat:
    post = group.posts.published().get(pk=post_id)
    text = _("The summary for “%(reading)s” is out.") % {"reading": post.reading}
    return Chat(text, absolute(post.get_absolute_url()))
