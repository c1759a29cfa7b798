from functools import partial

from django.shortcuts import get_object_or_404
from ninja import Router, Schema

from readinggroup.accounts.api import ApiRequest
from readinggroup.addresses import absolute
from readinggroup.groups.viewer import Viewer
from readings.api import caller_and_reading

from . import actions
from .actions.saving import add_unless_repeated
from .models import Comment, Post

router = Router(tags=["Posts"])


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


@router.post("readings/{id:reading_id}/posts", response=PostMade)
def publish_post(request: ApiRequest, reading_id: int, body: PostIn) -> PostMade:
    """Publish a commentary, reflection or note. A commentary is on the paper that you claimed.

    The same call again within a minute adds nothing, and gets the same reply.
    """
    member, reading = caller_and_reading(request, reading_id)
    publish = partial(actions.publish_post, actor=member, reading=reading, **body.model_dump())
    post = add_unless_repeated(publish, reading.pk, body.model_dump())
    return PostMade(id=post.pk, url=absolute(post.get_absolute_url()), html=post.html)


@router.post("posts/{id:post_id}/comments", response=CommentMade)
def add_comment(request: ApiRequest, post_id: int, body: CommentIn) -> CommentMade:
    """Comment on a post or, with `parent`, reply to one of its comments.

    The same call again within a minute adds nothing, and gets the same reply.
    """
    viewer = Viewer.find(request.auth, posts=post_id)
    post = get_object_or_404(Post.objects.visible_to(viewer).defer("text", "html"), pk=post_id)
    parent = None
    if body.parent is not None:
        parent = get_object_or_404(Comment.objects.under_visible_parents(viewer), pk=body.parent)
    actor = viewer.require_member()
    add = partial(actions.add_comment, actor=actor, on=post, text=body.text, parent=parent)
    return CommentMade(id=add_unless_repeated(add, post.pk, body.parent, body.text).pk)
