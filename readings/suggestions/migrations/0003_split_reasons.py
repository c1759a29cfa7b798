"""A suggestion held all its reasons, one to a line, and any voter may have given one."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def split_reasons(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    suggestions: Any = apps.get_model("suggestions", "Suggestion").objects
    for suggestion in suggestions.using(schema_editor.connection.alias).exclude(reason=""):
        is_shared = suggestion.votes.exclude(member=suggestion.member_id).exists()
        for line in suggestion.reason.splitlines():
            suggestion.reasons.create(
                member_id=None if is_shared else suggestion.member_id, text=line
            )


class Migration(migrations.Migration):
    dependencies = [("suggestions", "0002_reason")]

    operations = [migrations.RunPython(split_reasons)]
