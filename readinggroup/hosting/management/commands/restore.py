from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from readinggroup.hosting.backups.restoring import restore


class Command(BaseCommand):
    help = "Bring back a backup, onto SQLite or PostgreSQL. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="overwrite the site that is here, after backing it up",
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        for line in restore(file, replace=replace):
            self.stdout.write(line)
