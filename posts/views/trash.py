"""A member's drafts and trash."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of

from .. import actions
from ..models import TRASH_KEEPS, Comment, Kind, Post
from ..sheets import Place

UNPUBLISHED_PER_PAGE = 50

Model = type[Post] | type[Comment]


@member_page
@require_safe
def mine(request: HttpRequest, member: Member) -> HttpResponse:
    drafts = member.drafts.select_related("post__author", "post__paper", "reading")
    drafts = drafts.prefetch_related("reading__focus__paper").order_by("-saved_at")
    unpublished = member.posts.filter(published_at=None, deleted_at=None).exclude(kind=Kind.SUMMARY)
    trash = [each for model in (Post, Comment) for each in _trash(model, member)]
    context = {
        "drafts": [(draft, Place.of(draft).url(member.group.slug)) for draft in drafts],
        "page": page_of(
            request, unpublished.select_related("paper").order_by("-pk"), UNPUBLISHED_PER_PAGE
        ),
        "trash": [
            (each, each._meta.model_name, each.can_be_restored_by(member))
            for each in sorted(trash, key=lambda each: str(each.deleted_at), reverse=True)
        ],
    }
    return render(request, "posts/mine.html", context)


def _trash(model: Model, member: Member) -> QuerySet[Post | Comment]:
    """The member's own and, for an admin, what admins removed."""
    whose = Q(author=member) | Q(is_removed=True) if member.is_admin else Q(author=member)
    now = timezone.now()
    recent = Q(deleted_at__range=(now - TRASH_KEEPS, now))
    return model.objects.in_group(member.group).filter(whose & recent).select_related("author")


@member_page
@require_POST
def delete(request: HttpRequest, member: Member, pk: int, model: Model) -> HttpResponse:
    own: QuerySet[Post | Comment] = model.objects.in_group(member.group).filter(author=member)
    visible: QuerySet[Post | Comment] = model.objects.visible_to(Viewer.of(member))
    writing = own.filter(pk=pk).first() or get_object_or_404(visible, pk=pk)
    if not writing.deleted_at:
        actions.delete_writing(actor=member, writing=writing)
    trash = reverse("posts:mine", args=[member.group.slug]) + "#trash"
    notice = _('Moved to the trash. You can <a href="{}">undo this</a> for 30 days.')
    messages.success(request, format_html(notice, trash))
    if isinstance(writing, Comment):
        return redirect(writing.on)
    return redirect(writing.reading or reverse("pages:posts", args=[member.group.slug]))


@member_page
@require_POST
def restore(request: HttpRequest, member: Member, pk: int, model: Model) -> HttpResponse:
    writing = get_object_or_404(_trash(model, member), pk=pk)
    actions.restore_writing(actor=member, writing=writing)
    if model.objects.visible_to(Viewer.of(member)).filter(pk=pk).exists():
        return redirect(writing)
    return redirect("posts:mine", member.group.slug)
