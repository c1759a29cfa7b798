from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from readinggroup.forms import refusals_as_messages
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.paging import page_of

from .. import actions
from ..diff import changes
from ..models import Post, Revision
from .posts import own_post

EDITS_PER_PAGE = 5


@member_page
@require_safe
def history(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    post = own_post(member, pk)
    page = page_of(request, post.revisions.order_by("-pk"), EDITS_PER_PAGE)
    newer = post.revisions.filter(pk__gt=page.rows[0].pk).first() if page.rows else None
    edits = [
        (revision, list(changes(_words(revision), _words(after))))
        for revision, after in zip(page, [newer or post, *page], strict=False)
    ]
    return render(request, "posts/history.html", {"post": post, "page": page, "edits": edits})


def _words(version: Post | Revision) -> str:
    return "\n\n".join(filter(None, [version.title, version.takeaway, version.text]))


@member_page
@require_POST
def restore_revision(request: HttpRequest, member: Member, pk: int, revision: int) -> HttpResponse:
    post = own_post(member, pk)
    with refusals_as_messages(request):
        earlier = get_object_or_404(post.revisions, pk=revision)
        actions.restore_revision(actor=member, revision=earlier)
        messages.success(request, _("Restored. The text that it replaced is in the history."))
    return redirect(post)
