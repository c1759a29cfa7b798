"""The stream of posts, by month, by tag and by person, and one post."""

from collections import Counter
from datetime import MAXYEAR, datetime
from itertools import groupby

from dateutil.relativedelta import relativedelta
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.views.decorators.http import require_safe

from posts.file_audiences import files_to_decide, is_on_the_web
from posts.models import Post, PostQuerySet, Tag, deleted_with_comments
from posts.summary.published import fill_in_summaries
from posts.threads import thread_html
from readinggroup.groups.access import group_page
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readinggroup.markup import plain_text
from readinggroup.paging import Page, page_number
from readinggroup.text import storable
from readings.models import Reading

from ..aside import pinned_posts
from ..cards import page_of_cards
from ..week import load_papers

LED_SHOWN = 10
PREVIEW_LENGTH = 200


@group_page
@require_safe
def stream(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    pinned = pinned_posts(viewer) if page_number(request) == 1 else []
    return _stream(request, page_of_cards(request, viewer), pinned=pinned)


@group_page
@require_safe
def tagged(request: HttpRequest, viewer: Viewer, tag: str) -> HttpResponse:
    found = get_object_or_404(viewer.group.tags, slug=storable(tag))
    # A tag's name is as private as the posts that carry it.
    if not Post.objects.visible_to(viewer).filter(tags=found).exists():
        raise Http404
    return _stream(request, page_of_cards(request, viewer, Q(tags=found.pk)), tag=found)


@group_page
@require_safe
def month(request: HttpRequest, viewer: Viewer, year: int, month: int) -> HttpResponse:
    if not (1 < year < MAXYEAR and 1 <= month <= 12):
        raise Http404
    first = datetime(year, month, 1, tzinfo=viewer.group.zone)
    following = first + relativedelta(months=1)
    page = page_of_cards(request, viewer, Q(published_at__gte=first, published_at__lt=following))
    return _stream(request, page, month=first.date())


def _stream(request: HttpRequest, page: Page[SafeString], **context: object) -> HttpResponse:
    return render(request, "pages/stream.html", context | {"section": "posts", "page": page})


@group_page
@require_safe
def browse(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    posts = Post.objects.visible_to(viewer)
    written = list(posts.values_list("pk", "author", "published_at"))
    seen, zone = {pk for pk, _author, _at in written}, viewer.group.zone
    by_author = Counter(author for _pk, author, _at in written)
    by_month = Counter(at.astimezone(zone).date().replace(day=1) for *_ids, at in written if at)
    months = sorted(by_month.items(), reverse=True)
    members = viewer.group.members.only("group", "name").order_by("name")
    taggings = Post.tags.through.objects.filter(tag__group=viewer.group).values_list("tag", "post")
    by_tag = Counter(tag for tag, post in taggings if post in seen)
    tags = viewer.group.tags.order_by("slug")
    context = {
        "section": "posts",
        "years": [(year, list(rows)) for year, rows in groupby(months, lambda row: row[0].year)],
        "tags": [(each, by_tag[each.pk]) for each in tags if each.pk in by_tag],
        "authors": [(each, by_author[each.pk]) for each in members if each.pk in by_author],
    }
    return render(request, "pages/browse.html", context)


@group_page
@require_safe
def person(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    found = get_object_or_404(viewer.group.members, pk=pk)
    posts = Post.objects.visible_to(viewer).filter(author=found)
    led = Reading.objects.visible_to(viewer).held().filter(leader=found).with_papers()
    if viewer.member is None and not (posts.exists() or led.exists()):
        raise Http404
    context = {
        "section": "people",
        "person": found,
        "led": led.order_by("-meets_at")[:LED_SHOWN],
        "page": page_of_cards(request, viewer, Q(author=found.pk)),
    }
    return render(request, "pages/person.html", context)


@group_page
@require_safe
def post(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    if not (posts := _post(viewer, pk)):
        return _deleted_post(request, viewer, pk)
    fill_in_summaries(posts, viewer)
    [found] = posts
    found.show_to(viewer)
    if found.reading:
        found.reading.group = viewer.group
        load_papers(found.reading)
    context: dict[str, object] = {"section": "posts", "post": found, "tags": _tags(pk)}
    if viewer.member is None:
        context["preview"] = Truncator(plain_text(found.html)).chars(PREVIEW_LENGTH)
    elif viewer.member.pk == found.author_id and not viewer.group.archived_at:
        context["unclear"] = found.unclear_mentions
        context["files"] = files_to_decide(found) if is_on_the_web(found) else []
    return render(request, "pages/post.html", context)


def _deleted_post(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    found = get_object_or_404(deleted_with_comments(viewer), pk=pk)
    thread = thread_html(found, viewer, reply_url="", whole=request.GET.get("comments") == "all")
    context = {"section": "posts", "post": found, "thread": thread}
    return render(request, "pages/deleted_post.html", context)


@prepared
def _post(viewer: Viewer, pk: int) -> PostQuerySet:
    return (
        Post.objects.visible_to(viewer).select_related("author", "reading", "paper").filter(pk=pk)
    )


@prepared
def _tags(post_id: int) -> QuerySet[Tag]:
    return Tag.objects.filter(posts=post_id)
