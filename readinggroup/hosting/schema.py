"""Brings a database's tables up to date."""

from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor


def needs_migrating(alias: str = DEFAULT_DB_ALIAS) -> bool:
    executor = MigrationExecutor(connections[alias])
    loader = executor.loader
    if any(
        app in loader.migrated_apps and (app, name) not in loader.disk_migrations
        for app, name in loader.applied_migrations
    ):
        raise CommandError("This data is from a newer readinggroup. Upgrade, then try again.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def update_schema(alias: str = DEFAULT_DB_ALIAS) -> None:
    if needs_migrating(alias):
        call_command("migrate", database=alias, interactive=False, verbosity=0)
