"""What search engines are told. Whoever asks, it is only what a signed-out visitor may see."""

import math
from collections.abc import Iterator
from functools import reduce
from operator import or_

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from posts.models import Post
from readinggroup.addresses import absolute
from readinggroup.groups.access import group_page
from readinggroup.groups.models import Group, Privacy
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of
from readings.models import Reading

POSTS_PER_SITEMAP = 1000
XML = "application/xml; charset=utf-8"


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    # Private groups go unnamed here. Their pages lead to sign-in and are marked noindex.
    lines = [
        "User-agent: *",
        "Disallow: /api/",
        "Disallow: /g/*/search/",
        f"Sitemap: {absolute(reverse('finding:sitemaps'))}",
    ]
    return HttpResponse("\n".join([*lines, ""]), content_type="text/plain; charset=utf-8")


@require_safe
def sitemaps(request: HttpRequest) -> HttpResponse:
    groups = Group.objects.exclude(privacy=Privacy.PRIVATE).order_by("pk")
    counts = _public_posts_in_long_groups(groups)
    urls = [url for group in groups for url in _sitemap_urls(group, counts.get(group.pk, 0))]
    return render(request, "finding/sitemaps.xml", {"urls": urls}, XML)


@group_page
@require_safe
def sitemap(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    group = viewer.group
    if group.privacy == Privacy.PRIVATE:
        raise Http404
    public = Viewer(group)
    posts = Post.objects.visible_to(public).only("group", "kind", "title", "deleted_at")
    page = page_of(request, posts.order_by("pk"), POSTS_PER_SITEMAP)
    readings = Reading.objects.visible_to(public).only("group", "meets_at")
    rows = [*page] if page.has_previous else [group, *readings, *page]
    urls = [absolute(row.get_absolute_url()) for row in rows]
    return render(request, "finding/sitemap.xml", {"urls": urls}, XML)


def _public_posts_in_long_groups(groups: QuerySet[Group]) -> dict[int, int]:
    """By group id. The others have too few posts, seen or unseen, to need a second sitemap."""
    is_long = Exists(Post.objects.filter(group=OuterRef("pk"))[POSTS_PER_SITEMAP:])
    public = (Post.objects.visible_to(Viewer(group)) for group in groups.filter(is_long))
    posts = reduce(or_, public, Post.objects.none())
    return dict(posts.values_list("group").annotate(Count("pk")))


def _sitemap_urls(group: Group, posts: int) -> Iterator[str]:
    first = absolute(reverse("finding:sitemap", args=[group.slug]))
    yield first
    for number in range(2, math.ceil(posts / POSTS_PER_SITEMAP) + 1):
        yield f"{first}?page={number}"
