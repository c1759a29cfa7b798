from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils.crypto import salted_hmac

from readinggroup.accounts.models import new_key


def give_each_group_its_own_key(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    groups = apps.get_model("groups", "Group").objects.using(schema_editor.connection.alias)
    for pk in list(groups.values_list("pk", flat=True)):
        groups.filter(pk=pk).update(address_key=new_key())


def recover_earlier_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Version 1 kept no list of them, but the outbox holds its recent notices to old addresses."""

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    for notice in list(rows("outbox.Message").filter(kind="address_changed").order_by("pk")):
        users = rows("accounts.User").exclude(email=notice.to)
        if user := users.filter(pk=notice.arguments["user_id"]).first():
            rows("accounts.EarlierAddress").create(
                user=user, email=notice.to, given_up_at=notice.send_at
            )
            for member in rows("groups.Member").filter(user=user).select_related("group"):
                key = member.group.address_key
                digest = salted_hmac("address", notice.to, secret=key, algorithm="sha256")
                rows("groups.AddressHash").update_or_create(
                    group=member.group, digest=digest.hexdigest(), defaults={"member": member}
                )


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_earlier_addresses"),
        ("groups", "0002_earlier_addresses_and_declined_requests"),
        ("outbox", "0003_name_kinds"),
    ]

    operations = [
        migrations.RunPython(give_each_group_its_own_key, migrations.RunPython.noop),
        migrations.RunPython(recover_earlier_addresses, migrations.RunPython.noop),
    ]
