"""The messages that bring people, or a chat, into a group."""

from django.urls import reverse
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute
from readinggroup.outbox.composers import composer
from readinggroup.outbox.messages import Chat, Mail

from .invitation_links import LIFE, Route, has_account, make_link
from .models import DeclinedRequest, Group, Member
from .notifications.composers import group_chat, member_mail

NAMES_SHOWN = 20


@composer("invitation")
def invitation(member_id: int, email: str, inviter_id: int | None) -> Mail:
    member = Member.objects.current().select_related("group").get(pk=member_id, email=email)
    group = member.group
    signs_in = has_account(member)
    subject = _("You are now in %s") if signs_in and member.user_id else _("You are invited to %s")
    context = {
        "group": group,
        "inviter": inviter_id and Member.objects.filter(pk=inviter_id).first(),
        "has_account": signs_in,
        "days": LIFE.days,
        "action_url": absolute(group.get_absolute_url())
        if signs_in
        else make_link(member, Route.MAILED),
        "action_label": _("Open the group") if signs_in else _("Join the group"),
    }
    return Mail(subject % group, "groups/mail/invitation", context, sender_name=group.name)


@member_mail("join_request")
def join_request(admin: Member) -> Mail | None:
    waiting = admin.group.join_requests.select_related("user").order_by("pk")[:NAMES_SHOWN]
    if not admin.is_admin or not waiting:
        return None
    context = {
        "people": [request.user for request in waiting],
        "action_url": absolute(reverse("groups:people", args=[admin.group.slug])),
        "action_label": _("Let in or decline"),
    }
    return Mail(_("Someone asks to join %s") % admin.group, "groups/mail/join_request", context)


@composer("request_declined")
def request_declined(user_id: int, group_id: int) -> Mail:
    answer = DeclinedRequest.objects.get(user=user_id, group=group_id)
    group = answer.group
    return Mail(
        _("Your request to join %s") % group,
        "groups/mail/request_declined",
        {"group": group},
        sender_name=group.name,
        to=answer.user.address,
    )


@group_chat("chat_greeting")
def chat_greeting(group: Group) -> Chat:
    text = _("News from %(group)s will appear here.") % {"group": group}
    return Chat(text, absolute(group.get_absolute_url()))
