from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from ...actions import make_sign_in_link


class Command(BaseCommand):
    help = "Print a link that signs an address in, once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="EMAIL")

    def handle(self, *, email: str, **options: Any) -> str:
        return make_sign_in_link(email)
