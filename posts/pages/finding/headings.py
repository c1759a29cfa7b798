"""How a post is named in a list, worked out from a few columns and not from three whole rows."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import get_language

from posts.models import Post
from readinggroup.groups.models import Group, Member
from readings.papers.models import Paper

POST_COLUMNS = ("pk", "kind", "title", "author__name", "paper__title", "paper__url")


class Heading(NamedTuple):
    kind: str
    title: str
    url: str
    author: str = ""


def post_heading(group: Group, *columns: Any) -> Heading:
    return _post_heading(get_language(), group.slug, *columns)


# All that goes into a heading is an argument, so what is remembered cannot go stale.
@lru_cache(maxsize=2000)
def _post_heading(
    language: str,
    slug: str,
    pk: int,
    kind: str,
    title: str,
    author: str,
    paper_title: str | None,
    paper_url: str,
) -> Heading:
    paper = None if paper_title is None else Paper(title=paper_title, url=paper_url)
    group = Group(slug=slug)
    post = Post(pk=pk, group=group, kind=kind, title=title, author=Member(name=author), paper=paper)
    return Heading(kind, str(post), post.get_absolute_url(), author)
