from functools import partial

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from readinggroup.groups.access import member_page
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.shortcuts import get_unless_deleted
from readings.models import Reading
from readings.papers.models import Paper

from .. import actions
from ..actions.checks import audience_under
from ..actions.claims import claimed_papers
from ..forms import PostForm
from ..models import Kind, Post
from ..rebasing import values_of
from ..sheets import Place
from .editing import edit, editor_page


@editor_page
def write(request: HttpRequest, member: Member, pk: int, kind: str) -> HttpResponse:
    reading = get_object_or_404(Reading.objects.visible_to(Viewer.of(member)).with_papers(), pk=pk)
    if kind not in {Kind.COMMENTARY, Kind.REFLECTION} or kind not in reading.steps:
        raise Http404
    return _write_new(request, member, Kind(kind), reading)


@editor_page
def write_note(request: HttpRequest, member: Member) -> HttpResponse:
    return _write_new(request, member, Kind.NOTE, None)


def _write_new(
    request: HttpRequest, member: Member, kind: Kind, reading: Reading | None
) -> HttpResponse:
    def publish(form: PostForm, form_key: str) -> Post:
        return actions.publish_post(
            actor=member,
            kind=kind,
            reading=reading,
            on_focus_paper=True,
            form_key=form_key,
            **form.details,
        )

    return edit(
        request,
        member,
        Place(member.pk, kind, reading.pk if reading else None),
        make_form=partial(PostForm, group=member.group, papers=papers_for(member, kind, reading)),
        send=publish,
        template="posts/write.html",
        context=editor_context(member, kind, reading),
    )


@editor_page
def edit_post(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    post = own_post(member, pk)
    if post.kind == Kind.SUMMARY:
        return redirect("summary:edit", member.group.slug, post.reading_id)

    def save(form: PostForm, form_key: str) -> Post:
        base = form.cleaned_data["base"]
        return actions.change_post(actor=member, post=post, base=base, **form.changes)

    initial = values_of(post)
    papers = [post.paper] if post.paper else []
    papers += [each for each in papers_for(member, post.kind, post.reading) if each != post.paper]
    return edit(
        request,
        member,
        Place(member.pk, post.kind, post_id=post.pk),
        make_form=partial(PostForm, group=member.group, papers=papers, initial=initial),
        send=save,
        template="posts/write.html",
        context=editor_context(member, Kind(post.kind), post.reading) | {"post": post},
        initial=initial,
        stored=post,
    )


@member_page
@require_POST
def pin(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if (post := post_unless_deleted(request, member, pk)) is None:
        return redirect("pages:posts", member.group.slug)
    actions.pin_post(actor=member, post=post, is_pinned="undo" not in request.POST)
    return redirect(post)


def post_unless_deleted(request: HttpRequest, member: Member, pk: int) -> Post | None:
    """For a button on a page that may be older than the post's deletion. Says so if it is."""
    post = get_unless_deleted(Post.objects.with_comments_open_to(Viewer.of(member)), pk=pk)
    if post and not post.deleted_at:
        return post
    messages.info(request, _("That post has been deleted."))
    return None


def own_post(member: Member, pk: int) -> Post:
    """The member's post, published or not."""
    if (
        post := Post.objects.in_group(member.group)
        .filter(author=member, pk=pk, deleted_at=None)
        .first()
    ):
        return post
    get_object_or_404(Post.objects.visible_to(Viewer.of(member)), pk=pk)
    raise PermissionDenied(_("Only its author can open this."))


def papers_for(member: Member, kind: str, reading: Reading | None) -> list[Paper]:
    return claimed_papers(member, reading) if reading and kind == Kind.COMMENTARY else []


def editor_context(member: Member, kind: Kind, reading: Reading | None) -> dict[str, object]:
    is_public = audience_under(member.group, reading) == Audience.PUBLIC
    return {"kind": kind, "reading": reading, "may_be_public": is_public}
