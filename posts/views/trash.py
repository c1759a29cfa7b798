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

from readinggroup.forms import refusals_as_messages
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of
from readings.models import Reading

from .. import actions
from ..file_audiences import files_shown_elsewhere
from ..models import TRASH_KEEPS, Comment, Draft, Kind, Post, deleted_with_comments
from ..sheets import COMMENT, Place

UNPUBLISHED_PER_PAGE = 50
OUTLIVING_SHOWN = 50

Model = type[Post] | type[Comment]


@member_page
@require_safe
def mine(request: HttpRequest, member: Member) -> HttpResponse:
    drafts = member.drafts.select_related("post__author", "post__paper", "comment", "reading")
    drafts = drafts.prefetch_related("reading__focus__paper").order_by("-saved_at")
    unpublished = member.posts.filter(published_at=None, deleted_at=None).exclude(kind=Kind.SUMMARY)
    trash = [each for model in (Post, Comment) for each in _trash(model, member)]
    outliving = Comment.objects.visible_to(Viewer.of(member)).select_related("post")
    outliving = outliving.filter(author=member, post__deleted_at__isnull=False)
    context = {
        "outliving": outliving.order_by("-post__deleted_at", "-pk")[:OUTLIVING_SHOWN],
        "files": [] if member.group.archived_at else files_shown_elsewhere(member),
        "drafts": [(draft, _editor_url(draft, member.group.slug)) for draft in drafts],
        "page": page_of(
            request, unpublished.select_related("paper").order_by("-pk"), UNPUBLISHED_PER_PAGE
        ),
        "trash": [
            (each, each._meta.model_name, each.can_be_restored_by(member))
            for each in sorted(trash, key=lambda each: str(each.deleted_at), reverse=True)
        ],
    }
    return render(request, "posts/mine.html", context)


def _editor_url(draft: Draft, slug: str) -> str:
    """Empty if what the draft answers or edits has been deleted."""
    about = draft.comment or draft.post
    is_stranded = about.deleted_at if about else draft.kind == COMMENT and not draft.reading_id
    return "" if is_stranded else Place.of(draft).url(slug)


def _trash(model: Model, member: Member) -> QuerySet[Post | Comment]:
    """The member's own and, for an admin, what admins removed."""
    whose = Q(author=member) | Q(is_removed=True) if member.is_admin else Q(author=member)
    now = timezone.now()
    recent = Q(deleted_at__range=(now - TRASH_KEEPS, now))
    if model is Post:
        recent &= Q(is_emptied=False)
    return model.objects.in_group(member.group).filter(whose & recent).select_related("author")


def _known_to(model: Model, member: Member) -> QuerySet[Post | Comment]:
    """Outside the trash."""
    rows: QuerySet[Post | Comment] = model.objects.in_group(member.group)
    visible: QuerySet[Post | Comment] = model.objects.visible_to(Viewer.of(member))
    return rows.filter(author=member, deleted_at=None) | visible


@member_page
@require_POST
def delete(request: HttpRequest, member: Member, pk: int, model: Model) -> HttpResponse:
    # A second click, or a stale page, finds it deleted already.
    whose = Q() if member.is_admin else Q(author=member)
    deleted = model.objects.in_group(member.group).filter(whose, deleted_at__lte=timezone.now())
    writing = get_object_or_404(_known_to(model, member) | deleted, pk=pk)
    actions.delete_writing(actor=member, writing=writing)
    messages.success(request, _deletion_notice(writing, member))
    on = writing.on if isinstance(writing, Comment) else writing
    if isinstance(on, Reading) or (on is not writing and _has_page(on, member)):
        return redirect(on)
    return redirect(on.reading or reverse("pages:posts", args=[member.group.slug]))


def _deletion_notice(writing: Post | Comment, member: Member) -> str:
    if not writing.can_be_restored_by(member):
        return _("That is deleted.")
    trash = reverse("posts:mine", args=[member.group.slug]) + "#trash"
    notice = format_html(
        _('Moved to the trash. You can <a href="{}">undo this</a> for 30 days.'), trash
    )
    if isinstance(writing, Comment) or not _has_page(writing, member):
        return notice
    comments = _('Members can still read <a href="{}">its comments</a>.')
    return format_html("{} {}", notice, format_html(comments, writing.get_absolute_url()))


def _has_page(post: Post, member: Member) -> bool:
    viewer = Viewer.of(member)
    posts = deleted_with_comments(viewer) if post.deleted_at else Post.objects.visible_to(viewer)
    return posts.contains(post)


@member_page
@require_POST
def restore(request: HttpRequest, member: Member, pk: int, model: Model) -> HttpResponse:
    # A second click finds it restored already.
    restored = _known_to(model, member).filter(Q() if member.is_admin else Q(author=member))
    writing = get_object_or_404(_trash(model, member) | restored, pk=pk)
    with refusals_as_messages(request):
        actions.restore_writing(actor=member, writing=writing)
    if model.objects.visible_to(Viewer.of(member)).filter(pk=pk).exists():
        return redirect(writing)
    return redirect("posts:mine", member.group.slug)
