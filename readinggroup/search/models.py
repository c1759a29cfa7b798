from django.db import models


class Entry(models.Model):
    """The searchable copy of a post, comment, reading or paper. It says nothing of who may see it.

    On SQLite, triggers copy `terms` into an FTS5 table. A migration that rebuilds this table
    drops them, and must make them again.
    """

    kind = models.CharField(max_length=10)
    object_id = models.BigIntegerField()
    group_id = models.BigIntegerField(db_index=True)
    author_id = models.BigIntegerField(null=True)
    date = models.DateTimeField()
    text = models.TextField()
    terms = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "object_id"], name="one_entry_per_object")
        ]
