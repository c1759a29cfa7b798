"""Turns batches of blog entries into staged posts, comments, tags and authors."""

import unicodedata
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from posts.models import LINE_LENGTH, TAG_LENGTH, Comment, Kind, Post, Tag, tag_slug
from readinggroup.accounts.models import NAME_LENGTH
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group, Member
from readinggroup.search import index

from ..models import BlogAuthor
from .conversion.markdown import to_markdown
from .sources.entries import BlogComment, BlogPost
from .staging import STAGED, Row
from .survey import import_key

Rendered = tuple[BlogPost, Post] | tuple[BlogComment, Comment]


def render(entry: BlogPost | BlogComment, *, group: Group, audience: str) -> Rendered:
    """The entry with its unsaved row. This is the slow part, and needs no database."""
    common = {"group": group, "import_key": import_key(entry.key), "deleted_at": STAGED}
    if isinstance(entry, BlogComment):
        comment = Comment(**common, audience=audience, created_at=entry.date)
        comment.set_text(to_markdown(entry.html))
        return entry, comment
    post = Post(**common, kind=Kind.NOTE, title=_one_line(entry.title, LINE_LENGTH))
    if entry.published:
        post.audience, post.published_at, post.is_pinned = audience, entry.date, entry.pinned
    else:
        post.audience, post.edited_at = Audience.GROUP, entry.date
    post.set_text(to_markdown(entry.html, url=entry.url))
    return entry, post


def save(batch: list[Rendered], *, group: Group) -> None:
    authors = _authors(group, [_author_name(entry) for entry, row in batch])
    for entry, row in batch:
        row.author = authors[_author_name(entry)]
    _save_posts(
        group, [(e, r) for e, r in batch if isinstance(e, BlogPost) and isinstance(r, Post)]
    )
    _save_comments(
        group, [(e, r) for e, r in batch if isinstance(e, BlogComment) and isinstance(r, Comment)]
    )
    index.put(*(row.search_document() for entry, row in batch if row.written_at))


def _save_posts(group: Group, batch: list[tuple[BlogPost, Post]]) -> None:
    Post.objects.bulk_create(post for entry, post in batch)
    names = {
        tag_slug(name): _one_line(name, TAG_LENGTH) for entry, post in batch for name in entry.tags
    }
    Tag.objects.bulk_create(
        [Tag(group=group, slug=slug, name=name) for slug, name in names.items() if slug],
        ignore_conflicts=True,
    )
    tag_ids = dict(group.tags.filter(slug__in=names).values_list("slug", "pk"))
    Post.tags.through.objects.bulk_create(
        Post.tags.through(post_id=post.pk, tag_id=tag_ids[slug])
        for entry, post in batch
        for slug in set(map(tag_slug, entry.tags)) - {""}
    )


def _save_comments(group: Group, batch: list[tuple[BlogComment, Comment]]) -> None:
    post_keys = {import_key(entry.post_key) for entry, comment in batch}
    posts = dict(_imported(Post, group, post_keys).values_list("import_key", "pk"))
    for entry, comment in batch:
        comment.post_id = posts[import_key(entry.post_key)]
    Comment.objects.bulk_create(comment for entry, comment in batch)

    # There is one level of replies, so a deeper one joins the comment that began its thread.
    parents = _imported(Comment, group, {import_key(entry.parent_key) for entry, comment in batch})
    threads: dict[str, tuple[int | None, int]] = {
        key: (post_id, parent_id or pk)
        for key, post_id, parent_id, pk in parents.values_list("import_key", "post", "parent", "pk")
    }
    replies = []
    for entry, comment in batch:
        post_id, first = threads.get(import_key(entry.parent_key), (None, 0))
        if post_id == comment.post_id and first < comment.pk:
            comment.parent_id = first
            threads[comment.import_key] = (post_id, first)
            replies.append(comment)
    Comment.objects.bulk_update(replies, ["parent"])


def _imported(model: type[Row], group: Group, keys: set[str]) -> QuerySet[Row]:
    # Saying that the key is not blank lets the database use its partial index.
    return model.objects.filter(group=group, import_key__in=keys).exclude(import_key="")


def _authors(group: Group, names: Iterable[str]) -> dict[str, Member]:
    """Anyone can sign a comment with a member's name, so only an admin says who is who."""
    wanted = dict.fromkeys(names)
    known = BlogAuthor.objects.filter(group=group, name__in=wanted).select_related("member")
    members = {author.name: author.member for author in known}
    new = Member.objects.bulk_create(
        Member(group=group, name=name, removed_at=STAGED) for name in wanted if name not in members
    )
    BlogAuthor.objects.bulk_create(
        BlogAuthor(group=group, name=member.name, member=member) for member in new
    )
    return members | {member.name: member for member in new}


def _author_name(entry: BlogPost | BlogComment) -> str:
    return _one_line(entry.author, NAME_LENGTH) or _("Anonymous")


def _one_line(text: str, length: int) -> str:
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return line if len(line) <= length else f"{line[: length - 1]}…"
