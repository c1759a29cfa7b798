from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema

from posts.models import Post
from posts.summary.published import fill_in
from readinggroup.addresses import absolute
from readinggroup.groups.viewer import Viewer

router = Router(tags=["posts"])


class PostOut(Schema):
    id: int
    url: str
    kind: str
    title: str
    author: str
    text: str
    html: str


@router.get("posts/{id:pk}", response=PostOut)
def get_post(request: HttpRequest, pk: int) -> PostOut:
    """A published post, as typed and as rendered."""
    viewer = Viewer.find(request.auth, posts=pk)  # type: ignore[attr-defined]
    post = get_object_or_404(Post.objects.visible_to(viewer), pk=pk)
    fill_in([post], viewer)
    return PostOut(
        id=post.pk,
        url=absolute(post.get_absolute_url()),
        kind=post.kind,
        title=str(post),
        author=post.author.name,
        text=post.text,
        html=post.html,
    )
