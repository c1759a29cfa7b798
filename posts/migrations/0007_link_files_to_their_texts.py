"""Version 1 gave a file to the first text that showed it, and let a PDF be as public as that."""

import re
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

FILE_ADDRESS = re.compile(r"/files/([0-9a-f]{16})\b")


def link_files(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    def rows(label: str) -> Any:
        return apps.get_model(label).objects.using(schema_editor.connection.alias)

    def texts(label: str, **conditions: Any) -> Any:
        return rows(label).filter(text__contains="/files/", **conditions).iterator()

    def link(row: Any, writer_id: int | None, **where: Any) -> None:
        keys = set(FILE_ADDRESS.findall(row.text))
        for file in rows("posts.Attachment").filter(group=row.group_id, key__in=keys):
            text = file.post or file.comment
            is_own = file.uploader_id == writer_id or (
                # Admins edit notes too, and nobody else knew the address of their loose file.
                "reading" in where and file.uploader.is_admin and not (text or file.reading_id)
            )
            if is_own or file.reading_id or (text and not text.deleted_at):
                rows("posts.FileLink").create(
                    attachment=file,
                    is_borrowed=not is_own,
                    audience="public" if is_own else "group",
                    **where,
                )

    for post in texts("posts.Post"):
        link(post, post.author_id, post=post)
    for comment in texts("posts.Comment"):
        link(comment, comment.author_id, comment=comment)
    for reading in texts("readings.Reading"):
        link(reading, reading.leader_id, reading=reading)
    for claim in texts("readings.Claim"):
        link(claim, claim.member_id, claim=claim)
    for part in texts("summary.Part", published_in__isnull=False):
        source = part.sources.order_by("post__audience").values_list("post", flat=True).first()
        link(part, part.published_in.author_id, post=part.published_in, source_id=source)

    papers = rows("posts.Attachment").filter(reading=None, content_type="application/pdf")
    papers.update(audience="group")


class Migration(migrations.Migration):
    dependencies = [("posts", "0006_file_links"), ("summary", "0001_initial")]

    operations = [migrations.RunPython(link_files)]
