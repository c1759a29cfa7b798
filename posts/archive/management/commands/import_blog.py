from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.utils.translation import gettext as _

from posts.archive.blogs.actions import import_blog
from posts.archive.blogs.report import Report
from readinggroup.groups.management import group_named


class Command(BaseCommand):
    help = "Import a Blogger or WordPress export into a group."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", metavar="FILE", type=Path, help="an .xml, .atom or .zip export")
        parser.add_argument("--dry-run", action="store_true", help="only say what would come in")
        parser.add_argument("--public", action="store_true", help="show it to the public too")
        parser.add_argument("--blog", default="", help="which blog, of a zip that holds several")

    def handle(self, *, slug: str, file: Path, dry_run: bool, **options: Any) -> None:
        group = group_named(slug)
        with file.open("rb") as export:
            report = import_blog(
                group=group,
                file=export,
                name=file.name,
                blog=options["blog"],
                public=options["public"],
                dry_run=dry_run,
                progress=self.show_progress if self.stderr.isatty() else None,
            )
        self.show(report, dry_run=dry_run)

    def show_progress(self, saved: int, total: int) -> None:
        self.stderr.write(f"\r{saved:,} / {total:,}", str, ending="\n" if saved == total else "")

    def show(self, report: Report, *, dry_run: bool) -> None:
        if not report.total:
            self.stdout.write(_("Nothing new to import."))
        for heading, counts in (
            (_("Would import:") if dry_run else _("Imported:"), report.coming_in),
            (_("Left out:"), report.left_out),
        ):
            if counts:
                self.stdout.write(heading)
            for label, count in counts:
                self.stdout.write(f"  {label}: {count}")
