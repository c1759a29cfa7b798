from datetime import datetime

from django.urls import reverse
from ninja import Field, Query, Router, Schema

from posts.models import Kind
from readinggroup.accounts.api import ApiRequest
from readinggroup.addresses import absolute
from readinggroup.groups.viewer import Viewer

from . import results
from .forms import FIRST_YEAR, LAST_YEAR

router = Router(tags=["Search"])


class SearchIn(Schema):
    q: str = ""
    kind: results.ResultKind | Kind | None = None
    person: int | None = Field(None, ge=1, description="A member's id")
    year: int | None = Field(None, ge=FIRST_YEAR, le=LAST_YEAR)
    page: int = Field(1, ge=1, le=results.LAST_PAGE)


class ResultOut(Schema):
    kind: str
    title: str
    url: str
    author: str
    date: datetime
    snippet: str = Field(description="HTML, with matches in mark elements")


class TagOut(Schema):
    name: str
    url: str


class PersonOut(Schema):
    id: int
    name: str
    url: str


class ResultsOut(Schema):
    items: list[ResultOut]
    people: list[PersonOut] = Field(description="Of that name, if no text has the whole words")
    tags: list[TagOut] = Field(description="Of that name, if no text has the whole words")
    next_page: int | None


@router.get("groups/{slug:slug}/search", response=ResultsOut)
def search(request: ApiRequest, slug: str, asked: Query[SearchIn]) -> dict[str, object]:
    """Search the group's posts, comments, readings and papers, best match first."""
    viewer = Viewer.find(request.auth, slug=slug)
    page = results.search(
        viewer,
        asked.q,
        kind=asked.kind or "",
        person=asked.person,
        year=asked.year,
        page=asked.page,
    )
    return {
        "items": [vars(result) | {"url": absolute(result.url)} for result in page],
        "people": [
            {"id": each.pk, "name": each.name, "url": absolute(each.get_absolute_url())}
            for each in page.people
        ],
        "tags": [
            {"name": tag.name, "url": absolute(reverse("pages:tag", args=[slug, tag.slug]))}
            for tag in page.tags
        ],
        "next_page": page.next_page_number if page.has_next else None,
    }
