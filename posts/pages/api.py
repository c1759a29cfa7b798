from django.shortcuts import get_object_or_404
from ninja import Router, Schema

from posts.models import Post
from posts.summary.published import fill_in_summaries
from readinggroup.accounts.api import ApiRequest
from readinggroup.addresses import absolute
from readinggroup.groups.viewer import Viewer

router = Router(tags=["Posts"])


class PostOut(Schema):
    id: int
    url: str
    kind: str
    title: str
    author: str
    text: str
    html: str


@router.get("posts/{id:post_id}", response=PostOut)
def get_post(request: ApiRequest, post_id: int) -> PostOut:
    """A published post, as typed and as rendered."""
    viewer = Viewer.find(request.auth, posts=post_id)
    post = get_object_or_404(Post.objects.visible_to(viewer), pk=post_id)
    fill_in_summaries([post], viewer)
    post.show_to(viewer)
    return PostOut(
        id=post.pk,
        url=absolute(post.get_absolute_url()),
        kind=post.kind,
        title=str(post),
        author=post.author.name,
        text=post.text,
        html=post.html,
    )
