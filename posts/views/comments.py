from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from readinggroup.addresses import ids_among
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.models import Reading
from readings.views.finding import find_reading

from .. import actions
from ..actions.checks import audience_under, authorise_author
from ..forms import TextForm
from ..models import Comment, Post, PostQuerySet
from ..sheets import COMMENT, Place
from .editing import edit, editor_page


@editor_page
def comment_on_post(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if posts := _post(Viewer.of(member), pk):
        return _comment(request, member, posts[0])
    # An open tab or the browser's history can still lead to a draft's editor.
    if request.method != "POST" and Place(member.pk, COMMENT, post_id=pk).drafts.exists():
        messages.warning(request, _("That post is not there, but your comment is kept here."))
        return redirect("posts:mine", member.group.slug)
    raise Http404


@prepared
def _post(viewer: Viewer, pk: int) -> PostQuerySet:
    return Post.objects.visible_to(viewer).defer("text", "html").filter(pk=pk)


@editor_page
def comment_on_reading(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _comment(request, member, find_reading(member, pk))


def place_under(on: Post | Reading, member: Member) -> Place:
    if isinstance(on, Post):
        return Place(member.pk, COMMENT, post_id=on.pk)
    return Place(member.pk, COMMENT, reading_id=on.pk)


def _comment(request: HttpRequest, member: Member, on: Post | Reading) -> HttpResponse:
    asked = ids_among((request.POST or request.GET).get("parent", ""))
    # A parent that has since been deleted still holds its thread together.
    parent = on.comments.filter(pk__in=asked).first() if asked else None

    def add(form: TextForm, form_key: str) -> Comment:
        return actions.add_comment(
            actor=member, on=on, parent=parent, form_key=form_key, **form.details
        )

    return edit(
        request,
        member,
        place_under(on, member),
        make_form=TextForm,
        send=add,
        template="posts/comment.html",
        context={
            "on": on,
            "parent": parent if parent and not parent.deleted_at else None,
            "is_public": audience_under(member.group, on, parent) == Audience.PUBLIC,
        },
        initial={"parent": str(parent.pk) if parent else ""},
    )


@editor_page
def edit_comment(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment.objects.visible_to(Viewer.of(member)), pk=pk)
    authorise_author(member, comment)

    def save(form: TextForm, form_key: str) -> Comment:
        base = form.cleaned_data["base"]
        return actions.change_comment(actor=member, comment=comment, base=base, **form.details)

    return edit(
        request,
        member,
        Place(member.pk, COMMENT, comment_id=comment.pk),
        make_form=TextForm,
        send=save,
        template="posts/comment.html",
        context={
            "on": comment.on,
            "comment": comment,
            "is_public": audience_under(member.group, comment.on, comment) == Audience.PUBLIC,
        },
        initial={"text": comment.text, "base": comment.fingerprint},
        stored=comment,
    )
