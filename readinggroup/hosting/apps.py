from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class HostingConfig(AppConfig):
    name = "readinggroup.hosting"

    def ready(self) -> None:
        connection_created.connect(turn_off_jit)


def turn_off_jit(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Compiling one of our queries takes PostgreSQL longer than running it.

    As a connection option, this would be refused by poolers such as PgBouncer.
    """
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute("SET jit = off")
