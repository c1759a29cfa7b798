from typing import Any

from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS

from readinggroup.hosting.backups.automatic import back_up_before_migrating
from readinggroup.hosting.schema import needs_migrating


class Command(migrate.Command):
    help = "Django's migrate, after a backup if the database is SQLite."

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        is_the_site = options["database"] == DEFAULT_DB_ALIAS
        if is_the_site and not only_looks and (options["migration_name"] or needs_migrating()):
            back_up_before_migrating()
        super().handle(*args, **options)
