import io
import sys
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from readinggroup.addresses import address_is_loopback
from readinggroup.outbox.delivery import deliver

from ...roster.choosing import whose_it_was
from ...roster.entries import MAX_SIZE, GuessedText, OtherAddress, Roster
from ...roster.files import spellings, text_of_file
from ...roster.importing import Plan, add_people, plan_import
from ...roster.names import NameOrder
from ...roster.reading import read_roster
from .. import group_named


class Command(BaseCommand):
    help = "Add and invite the people in a CSV, TSV, Excel or text file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--domain", default="", help="makes addresses of logins")
        parser.add_argument(
            "--encoding", type=encoding_name, help="of a text file not in Unicode, such as cp1250"
        )
        parser.add_argument(
            "--name-order",
            choices=[NameOrder.GIVEN_FIRST.value, NameOrder.FAMILY_FIRST.value],
            default=NameOrder.GUESS.value,
            help="which name comes first, in two columns without headings",
        )
        parser.add_argument("--dry-run", action="store_true", help="only say what would happen")

    def handle(self, *, slug: str, file: Path, domain: str, dry_run: bool, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A name that the terminal cannot show must not stop the invitations.
            sys.stdout.reconfigure(errors="backslashreplace")
        group = group_named(slug)
        if group.archived_at:
            raise CommandError(f"{group} is archived. An admin can reopen it in its settings.")
        with file.open("rb") as opened:
            text = text_of_file(opened.read(MAX_SIZE + 1), options["encoding"])
        if isinstance(text, GuessedText) and len(text.encodings) > 1:
            raise CommandError(_which_encoding(file, text))
        roster = read_roster(text, domain=domain, name_order=options["name_order"])
        if not roster.people:
            raise CommandError(_why_nobody(file, roster))
        plan = plan_import(group, roster) if dry_run else add_people(group=group, roster=roster)
        self._report(roster, plan, added="Would add" if dry_run else "Added")
        if isinstance(text, GuessedText):
            self.stdout.write(
                f"The file is not in Unicode, so its encoding is a guess: {text.encodings[0]}. If "
                "names look wrong, correct them on the roster; next time, give --encoding."
            )
        if plan.invitations and settings.MAIL_IS_SET_UP and address_is_loopback():
            self.stdout.write(
                f"Links in invitations lead to {settings.SITE_URL}, which opens on this computer "
                "only. For others to use them, set READINGGROUP_URL and resend from People."
            )
        if plan.invitations and not dry_run:
            self._send()

    def _report(self, roster: Roster, plan: Plan, *, added: str) -> None:
        write = self.stdout.write
        for person in plan.new:
            write(f"{added}: {f'{person.name} <{person.email}>'.strip()} {person.remark}".strip())
        for place in plan.already_there + plan.never_invited:
            write(f"Already there: {place.name} <{place.email}>")
        for place in plan.removed:
            write(
                f"Skipped {place.email}: was removed. An admin can bring them back on the roster."
            )
        for person, holder in plan.recognised.items():
            write(f"Skipped {person.email}: {whose_it_was(holder)}")
        for skipped in roster.skipped:
            write(f"Skipped line {skipped.line} ({skipped.text}): {skipped.reason}")
        others = [each for each in roster.left_out().values() if isinstance(each, OtherAddress)]
        for other in others:
            write(f"Left out {other.person.email}: it stands beside {other.beside.email}.")
        write(
            f"{added} {len(plan.new)}; {len(plan.already_there + plan.never_invited)} already "
            f"there; {len(roster.skipped) + len(plan.removed) + len(plan.recognised)} skipped."
        )
        if roster.needs_domain:
            write("To add the logins too, run this again with --domain.")
        if plan.recognised:
            write("An admin can invite such an address as someone new, from the People page.")
        if others:
            write("To add an address that was left out, give it a line of its own.")
        if roster.needs_name_order and not roster.name_order:
            write("Which name is the family name is a guess. If it is wrong, give --name-order.")

    def _send(self) -> None:
        deliver()
        if not settings.MAIL_IS_SET_UP:
            self.stdout.write(
                "No invitation was sent: there is no mail server. "
                "The group's People page has a link to copy for each person."
            )


def encoding_name(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"“{name}” is not known. Give one such as cp1250.") from None
    return name


def _which_encoding(file: Path, text: GuessedText) -> str:
    found = spellings(text.content, text.encodings).items()
    choices = "; ".join(f"--encoding {encoding} for “{words}”" for encoding, words in found)
    return f"The encoding of {file} is unclear. Save it as UTF-8, or give one: {choices}."


def _why_nobody(file: Path, roster: Roster) -> str:
    if roster.needs_domain:
        return f"{file} has logins but no addresses. Give their domain, as in --domain example.edu."
    first = "".join(f" Line {skipped.line}: {skipped.reason}" for skipped in roster.skipped[:1])
    if roster.left_out():
        return f"Everyone in {file} was skipped.{first}"
    return f"No mail address was found in {file}.{first}"
