import io
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from readinggroup.spreadsheets import to_csv

from ...roster.exporting import roster_rows
from .. import group_named


class Command(BaseCommand):
    help = "Print a group's roster as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")

    def handle(self, *, slug: str, **options: Any) -> str:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # The result is a file, which must not depend on the terminal's language.
            sys.stdout.reconfigure(encoding="utf-8")
        return to_csv(roster_rows(group_named(slug)))
