from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils.translation import gettext as _

from ...actions import prove_address
from ...own_account import create_api_token


class Command(BaseCommand):
    help = "Print a new API token for an address."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="EMAIL")

    def handle(self, *, email: str, **options: Any) -> str:
        return create_api_token(user=prove_address(email), name=_("Made by the host"))
