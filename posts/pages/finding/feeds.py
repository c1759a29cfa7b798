"""A group's feeds: for whoever may see the group, and at each member's secret address."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import conditional_page, require_safe

from posts.models import tag_slug
from readinggroup.addresses import absolute
from readinggroup.groups.access import group_page
from readinggroup.groups.actions import revoke_feeds
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.text import storable

from . import atom


@conditional_page
@group_page
@require_safe
def feed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _feed(request, viewer)


@conditional_page
@require_safe
def secret_feed(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    members = Member.objects.current().exclude(user=None).select_related("group")
    response = _feed(request, Viewer.of(get_object_or_404(members, group__slug=slug, feed_key=key)))
    response["Cache-Control"] = "private, no-cache"
    response["X-Robots-Tag"] = "noindex"
    return response


@group_page
def addresses(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    slug = viewer.group.slug
    if request.method == "POST":
        revoke_feeds(actor=viewer.require_member(), key=storable(request.POST.get("key", "")))
        messages.success(request, _("Your feeds have new addresses. The old ones no longer work."))
        return redirect("finding:feeds", slug)
    if viewer.member:
        path = reverse("finding:secret_feed", args=[slug, viewer.member.feed_key])
    else:
        path = reverse("finding:feed", args=[slug])
    return render(request, "finding/feeds.html", {"address": absolute(path)})


def _feed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    path = request.path
    if request.GET.get("kind") == "reading":
        entries, path = atom.reading_entries(viewer), f"{path}?kind=reading"
    else:
        tag = tag_slug(request.GET.get("tag", ""))
        entries, path = atom.post_entries(viewer, tag=tag), f"{path}?tag={tag}" if tag else path
    return HttpResponse(atom.write(viewer, entries, path=path), atom.WholeTextFeed.content_type)
