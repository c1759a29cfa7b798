from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from readinggroup.accounts.actions import prove_address
from readinggroup.addresses import absolute

from ...actions import found_group


class Command(BaseCommand):
    help = "Make a private seminar with its first admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the group's name in addresses")
        parser.add_argument("--name", required=True)
        parser.add_argument("--admin", required=True, metavar="EMAIL")
        parser.add_argument("--time-zone", default="UTC", metavar="TZ")
        parser.add_argument("--takes-part", action="store_true", help="the admin writes too")

    def handle(self, *, admin: str, **options: Any) -> str:
        fields = {name: options[name] for name in ("slug", "name", "time_zone", "takes_part")}
        try:
            with transaction.atomic():
                member = found_group(admin=prove_address(admin), **fields)
        except ValidationError as refusal:
            field, (message, *_others) = next(iter(refusal.message_dict.items()))
            raise CommandError(f"{field.replace('_', ' ').capitalize()}: {message}") from None
        return (
            f"Made {member.group} at {absolute(member.group.get_absolute_url())}\n"
            f"To let its admin in, run: readinggroup sign-in-link {member.email}"
        )
