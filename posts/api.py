from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema

from readinggroup.addresses import absolute
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from . import actions
from .models import Comment, Post

router = Router(tags=["posts"])


class PostIn(Schema):
    kind: str
    text: str
    title: str = ""
    takeaway: str = ""
    tags: list[str] = []
    on_focus_paper: bool = False
    group_only: bool = False


class PostMade(Schema):
    id: int
    url: str
    html: str


class CommentIn(Schema):
    text: str
    parent: int | None = None


class CommentMade(Schema):
    id: int


@router.post("readings/{id:pk}/posts", response=PostMade)
def publish_post(request: HttpRequest, pk: int, body: PostIn) -> PostMade:
    """Publish a commentary, reflection or note. A commentary is on the paper that you claimed."""
    viewer = Viewer.find(request.auth, readings=pk)  # type: ignore[attr-defined]
    reading = get_object_or_404(Reading.objects.visible_to(viewer), pk=pk)
    post = actions.publish_post(actor=viewer.require_member(), reading=reading, **body.dict())
    return PostMade(id=post.pk, url=absolute(post.get_absolute_url()), html=post.html)


@router.post("posts/{id:pk}/comments", response=CommentMade)
def add_comment(request: HttpRequest, pk: int, body: CommentIn) -> CommentMade:
    """Comment on a post or, with `parent`, reply to one of its comments."""
    viewer = Viewer.find(request.auth, posts=pk)  # type: ignore[attr-defined]
    post = get_object_or_404(Post.objects.visible_to(viewer).defer("text", "html"), pk=pk)
    parent = None
    if body.parent is not None:
        parent = get_object_or_404(Comment.objects.under_visible_parents(viewer), pk=body.parent)
    actor = viewer.require_member()
    comment = actions.add_comment(actor=actor, on=post, text=body.text, parent=parent)
    return CommentMade(id=comment.pk)
