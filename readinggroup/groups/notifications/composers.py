"""What all of a group's messages have in common, added when each is sent."""

from dataclasses import replace

from django.utils import timezone
from django.utils.module_loading import import_string

from readinggroup.outbox.actions import failing_addresses
from readinggroup.outbox.messages import AddressedChat, Chat, Mail

from ..models import Group, Member
from . import unsubscribe


def for_member(member_id: int, composer: str, arguments: dict[str, object]) -> Mail | None:
    members = Member.objects.reachable().filter(gets_mail=True).select_related("group", "user")
    member = members.get(pk=member_id)
    timezone.activate(member.zone)
    mail: Mail | None = import_string(composer)(member, **arguments)
    return mail and replace(
        mail,
        to=member.email,
        sender_name=member.group.name,
        unsubscribe_url=unsubscribe.link_for(member, mail.topic),
        context={"group": member.group, "me": member, **mail.context},
    )


def for_chat(group_id: int, composer: str, arguments: dict[str, object]) -> AddressedChat | None:
    group = Group.objects.exclude(chat_webhook="").get(pk=group_id)
    # Services ask that a webhook they have refused is not called again.
    if chat_failure(group):
        return None
    timezone.activate(group.zone)
    chat: Chat | None = import_string(composer)(group, **arguments)
    return AddressedChat(chat, group.chat_service, group.chat_webhook) if chat else None


def chat_address(group: Group) -> str:
    """Stands for the webhook in the outbox, because the webhook itself is a secret."""
    return f"chat:{group.slug}"


def chat_failure(group: Group) -> str:
    address = chat_address(group)
    return failing_addresses([address]).get(address, "")
