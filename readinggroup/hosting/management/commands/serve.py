from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import OperationalError

from readinggroup.cli import add_listening_arguments
from readinggroup.groups.setting_up import make_set_up_link
from readinggroup.hosting.serving.site import PARTS, serve


class Command(BaseCommand):
    help = "Run the site: web server, worker and beat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_listening_arguments(parser)
        parser.add_argument(
            "--only",
            action="append",
            choices=PARTS,
            help="run just this part, when other machines run the rest (may be repeated)",
        )

    def handle(self, *, host: str, port: int, only: list[str] | None, **options: Any) -> None:
        serve(host=host, port=port, parts=only or PARTS, greeting=greeting())


def greeting() -> str:
    lines = [
        f"readinggroup is running at {settings.SITE_URL}",
        f"Its data is in {settings.DATA_DIR}",
    ]
    try:
        link = make_set_up_link()
    except OperationalError as error:
        link = None
        lines.append(f"Nothing can be saved ({error}). Try “readinggroup doctor”.")
    if link:
        lines.append(f"\nTo make your account and first group, open this within a day:\n{link}\n")
    return "\n".join(lines)
