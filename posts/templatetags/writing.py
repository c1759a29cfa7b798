"""Comments, the editor, files and a post's buttons, for the pages that join everything."""

from typing import Any

from django import template
from django.db.models import QuerySet
from django.template import RequestContext

from readinggroup.groups.content import Audience
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from ..actions.checks import audience_under
from ..forms import PostForm
from ..models import Attachment, Kind, Post
from ..sheets import Place
from ..threads import thread_html
from ..views.comments import place_under
from ..views.editing import opened
from ..views.posts import editor_context, papers_for

register = template.Library()


def _viewing(viewer: Viewer) -> dict[str, Any]:
    """`me` is set only for a member who can write, as nobody can in an archived group."""
    return {"group": viewer.group, "me": None if viewer.group.archived_at else viewer.member}


@register.inclusion_tag("posts/_comments.html", takes_context=True)
def comments_on(context: RequestContext, on: Post | Reading) -> dict[str, Any]:
    viewer: Viewer = context["viewer"]
    shown, url = _viewing(viewer), ""
    if shown["me"]:
        place = place_under(on, shown["me"])
        url = place.url(viewer.group.slug)
        is_public = audience_under(viewer.group, on) == Audience.PUBLIC
        shown |= {**opened(place, {}), "url": url, "is_public": is_public}
    whole = context.request.GET.get("comments") == "all"
    return shown | {"thread": thread_html(on, viewer, reply_url=url, whole=whole)}


@register.inclusion_tag("posts/_post_form.html", takes_context=True)
def editor_for(context: RequestContext, reading: Reading, kind: str) -> dict[str, Any]:
    viewer: Viewer = context["viewer"]
    member = viewer.require_member()
    place = Place(member.pk, str(kind), reading.pk)
    resumed, papers = opened(place, {}), papers_for(member, kind, reading)
    return {
        **_viewing(viewer),
        **editor_context(member, Kind(kind), reading),
        **resumed,
        "form": PostForm(initial=resumed["sheet"].values, group=viewer.group, papers=papers),
        "url": place.url(viewer.group.slug),
    }


@register.inclusion_tag("posts/_files.html", takes_context=True)
def files_of(context: RequestContext, reading: Reading) -> dict[str, Any]:
    """A reading's files. Those of a post are linked from its text."""
    return {"files": _files(context["viewer"], reading.pk)}


@register.inclusion_tag("posts/_tools.html", takes_context=True)
def post_tools(context: RequestContext, post: Post) -> dict[str, Any]:
    return _viewing(context["viewer"]) | {"post": post}


@prepared
def _files(viewer: Viewer, reading_id: int) -> QuerySet[Attachment]:
    files = Attachment.objects.under_visible_parents(viewer)
    return files.filter(reading=reading_id).order_by("pk")
