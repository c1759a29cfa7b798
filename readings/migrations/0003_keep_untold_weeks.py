"""Version 1 counted a week even if its announcement never went out. Those weeks stay as counted."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F
from django.utils import timezone


def keep_untold_weeks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    readings: Any = apps.get_model("readings", "Reading").objects
    held = readings.using(schema_editor.connection.alias).filter(meets_at__lt=timezone.now())
    held.filter(announced_at__lt=F("meets_at")).update(announcement_owed=False)


class Migration(migrations.Migration):
    dependencies = [("readings", "0002_record")]

    operations = [migrations.RunPython(keep_untold_weeks)]
