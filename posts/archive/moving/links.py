"""Links from a group's texts to its own pages, which hold ids that do not survive a move."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Model

from posts.models import Comment, Post
from readinggroup.groups.models import Member
from readings.models import Reading
from readings.papers.models import Paper

# Stands for the site in a zip's texts, so that they read the same whichever site wrote them.
ANY_SITE = "https://site.invalid"
KINDS: dict[str, type[Model]] = {
    "comment": Comment,
    "papers": Paper,
    "people": Member,
    "post": Post,
    "posts": Post,
    "readings": Reading,
}
NUMBERED = re.compile(
    r"(?P<lead>(?:^/(?P<page>papers|people|posts|readings)/)|#(?P<anchor>comment|post)-)"
    r"(?P<id>[0-9]{1,18})"
)

# For each model, what its rows are numbered on the other side of the move.
Numbers = Mapping[type[Model], Mapping[int, int]]


@dataclass(frozen=True)
class Home:
    """Where a group's pages are."""

    site: str
    slug: str

    @cached_property
    def links(self) -> re.Pattern[str]:
        """A path that follows any other host belongs to another site."""
        return re.compile(
            rf"(?:(?P<site>{re.escape(self.site)})|(?<![\w./:\]-]))"
            rf"/g/{re.escape(self.slug)}(?![\w-])(?P<rest>(?:[\w/#-]|\?comments=all)*)"
        )


def relink(text: str, *, old: Home, new: Home, numbers: Numbers) -> str:
    """A link to something that stayed behind gets the number 0, which no page has."""

    def renumber(found: re.Match[str]) -> str:
        model = KINDS[found["page"] or found["anchor"]]
        return f"{found['lead']}{numbers[model].get(int(found['id']), 0)}"

    def move(link: re.Match[str]) -> str:
        site = new.site if link["site"] else ""
        return f"{site}/g/{new.slug}{NUMBERED.sub(renumber, link['rest'])}"

    return old.links.sub(move, text) if "/g/" in text else text
