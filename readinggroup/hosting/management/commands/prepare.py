from typing import Any

from django.core.management import BaseCommand

from readinggroup.hosting import reserve
from readinggroup.hosting.assets import collect_if_changed
from readinggroup.hosting.locks import schema_lock
from readinggroup.hosting.schema import update_schema


class Command(BaseCommand):
    help = "Bring the database and static files up to date, as other commands do first."

    def handle(self, **options: Any) -> None:
        with schema_lock():
            reserve.open_database()
            update_schema()
            collect_if_changed()
