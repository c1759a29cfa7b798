from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import filesizeformat

from readinggroup.hosting.backups.writing import back_up


class Command(BaseCommand):
    help = "Copy the whole site into one zip file. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        back_up(file)
        size = filesizeformat(file.stat().st_size)
        self.stdout.write(f"Wrote {file} ({size}). It holds everything, so keep it private.")
