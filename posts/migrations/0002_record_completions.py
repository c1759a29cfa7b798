"""Version 1 worked out what was done from the claims and posts that were there."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Min


def record_completions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    alias = schema_editor.connection.alias
    completion: Any = apps.get_model("readings", "Completion")
    claims: Any = apps.get_model("readings", "Claim").objects.using(alias)
    posts: Any = apps.get_model("posts", "Post").objects.using(alias).filter(deleted_at=None)
    posts = posts.exclude(published_at=None).values_list("reading", "author")
    claimed = claims.values_list("reading", "member").annotate(Min("created_at"))
    commented = posts.filter(kind="commentary").annotate(Min("published_at"))
    reflected = posts.filter(kind="reflection").annotate(Min("published_at"))
    work = {"claim": [*claimed, *commented], "commentary": commented, "reflection": reflected}
    for step, rows in work.items():
        first = {(reading, member): at for reading, member, at in sorted(rows, reverse=True)}
        completion.objects.using(alias).bulk_create(
            (
                completion(reading_id=reading, member_id=member, step=step, done_at=at)
                for (reading, member), at in first.items()
            ),
            batch_size=500,
        )


class Migration(migrations.Migration):
    dependencies = [("posts", "0001_initial"), ("readings", "0002_record")]

    operations = [migrations.RunPython(record_completions)]
