from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_spans(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Only members set spans. A single week may have been an admin's excuse."""
    absences: Any = apps.get_model("readings", "Absence").objects
    absences.using(schema_editor.connection.alias).filter(reading=None).update(is_own=True)


class Migration(migrations.Migration):
    dependencies = [
        ("readings", "0003_keep_untold_weeks"),
    ]

    operations = [
        migrations.AddField(
            model_name="absence",
            name="is_own",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_spans, migrations.RunPython.noop),
    ]
