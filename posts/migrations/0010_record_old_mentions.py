"""Version 1 stored no mentions. A name can mean anyone who had not left when it was written.

Nobody is mailed, and the sweep makes the links when it renders these texts again.
"""

from functools import cache
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# These need no models, and must spell names as the code that reads the rows does.
from readinggroup.markup.mentions import prose_of
from readinggroup.markup.names import Person, Roster


def record_mentions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    def rows(label: str) -> Any:
        return apps.get_model(label).objects.using(schema_editor.connection.alias)

    @cache
    def members_of(group_id: int) -> list[Any]:
        return list(rows("groups.Member").filter(group=group_id))

    for kind, written in (("post", "published_at"), ("comment", "created_at")):
        texts = rows(f"posts.{kind}").filter(text__contains="@").exclude(**{written: None})
        for row in texts.iterator():
            at = getattr(row, written)
            roster = Roster(
                Person(each.pk, each.name, bool(each.email) and (each.removed_at or at) >= at)
                for each in members_of(row.group_id)
            )
            for name, member_id in roster.meanings(prose_of(row.html), {}).items():
                rows("posts.Mention").create(name=name, member_id=member_id, **{kind: row})


class Migration(migrations.Migration):
    dependencies = [("posts", "0009_mentions")]

    operations = [migrations.RunPython(record_mentions)]
