from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from posts.archive.demo.build import Demo
from readinggroup.accounts.actions import make_sign_in_link
from readinggroup.cli import add_listening_arguments
from readinggroup.hosting.serving.site import serve

PARTS_TO_PLAY = {
    "Noor Rahman": "a member who has yet to pick a paper",
    "Amara Okafor": "this week’s leader",
    "Hélène Marchand": "the admin",
}


class Command(BaseCommand):
    help = "Serve a throw-away site with an invented group in mid-term."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_listening_arguments(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        demo = Demo()
        demo.build()
        lines = ["A demo with invented people. It sends no mail, and is erased when you stop it."]
        for name, part in PARTS_TO_PLAY.items():
            link = make_sign_in_link(demo.people[name].email)
            lines += ["", f"Sign in as {name}, {part}:", f"  {link}"]
        serve(host=host, port=port, greeting="\n".join(lines))
