"""Version 1 stored each composer's Python path, and a group's inside the arguments."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

KINDS = {
    "readinggroup.accounts.mails.sign_in_code": "sign_in_code",
    "readinggroup.accounts.mails.new_address": "new_address",
    "readinggroup.accounts.mails.address_changed": "address_changed",
    "readinggroup.groups.mails.invitation": "invitation",
    "readinggroup.groups.mails.join_request": "join_request",
    "readinggroup.groups.notifications.actions.greeting": "chat_greeting",
    "readinggroup.hosting.actions.compose_test_mail": "test_mail",
    "readings.notices.mails.announcement": "announcement",
    "readings.notices.mails.change": "change",
    "readings.notices.mails.restoration": "restoration",
    "readings.notices.mails.leading": "leading",
    "readings.notices.mails.cancellation": "cancellation",
    "readings.notices.chats.announcement": "chat_announcement",
    "readings.notices.chats.change": "chat_change",
    "readings.notices.chats.restoration": "chat_restoration",
    "readings.notices.chats.cancellation": "chat_cancellation",
    "readings.schedule.swap_offers.swap_request": "swap_request",
    "readings.schedule.swap_offers.swap_declined": "swap_declined",
    "posts.mail.reply_or_mention": "reply_or_mention",
    "posts.mail.removal": "removal",
    "posts.summary.mail.draft_ready": "draft_ready",
    "posts.summary.mail.summary_published": "chat_summary",
    "posts.progress.new_posts.new_post": "new_post",
    "posts.progress.new_posts.digest": "digest",
    "posts.progress.mails.claim_reminder": "claim_reminder",
    "posts.progress.mails.commentary_reminder": "commentary_reminder",
    "posts.progress.mails.reflection_reminder": "reflection_reminder",
    "posts.progress.mails.nudge": "nudge",
    "posts.progress.mails.leader_wanted": "leader_wanted",
    "posts.progress.mails.paper_reminder": "paper_reminder",
    "posts.progress.mails.summary_reminder": "summary_reminder",
    "posts.progress.mails.meeting_day": "meeting_day",
    "posts.progress.mails.deadline_notice": "chat_deadline",
}


def name_kinds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    messages = apps.get_model("outbox", "Message").objects.using(schema_editor.connection.alias)
    for message in messages.only("kind", "arguments").iterator():
        path = message.arguments.pop("composer", message.kind)
        message.kind = KINDS.get(path, path)
        message.arguments |= message.arguments.pop("arguments", {})
        message.save(update_fields=["kind", "arguments"])


class Migration(migrations.Migration):
    dependencies = [("outbox", "0002_message_kind")]

    operations = [migrations.RunPython(name_kinds)]
