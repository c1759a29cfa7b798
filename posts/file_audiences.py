"""What members are told about their files in public texts."""

from django.db.models import Exists, OuterRef, Q

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from .actions.checks import audience_under
from .models import FILE_ADDRESS, Attachment, Comment, FileLink, Post


def is_on_the_web(on: Post | Reading) -> bool:
    is_deleted = isinstance(on, Post) and on.deleted_at is not None
    return not is_deleted and audience_under(on.group, on) == Audience.PUBLIC


def files_to_decide(writing: Post | Comment) -> list[Attachment]:
    """The author's own files that can be kept to the group, and others' that are."""
    if not FILE_ADDRESS.search(writing.html):
        return []
    own = Q(uploader=writing.author_id)
    is_plain_figure = Q(content_type__startswith="image/", reading=None, audience=Audience.PUBLIC)
    is_public = Exists(
        Attachment.objects.visible_to(Viewer(writing.group)).filter(pk=OuterRef("pk"))
    )
    files = Attachment.objects.in_group(writing.group).filter(
        (own & ~is_plain_figure) | (~own & ~is_public),
        pk__in=writing.file_links.values("attachment"),
    )
    return list(files.order_by("pk"))


def files_shown_elsewhere(member: Member) -> list[Attachment]:
    """Their files in public texts that offer them no choice, such as other people's."""
    links = FileLink.objects.visible_to(Viewer(member.group)).filter(attachment=OuterRef("pk"))
    elsewhere = links.exclude(post__author=member).exclude(comment__author=member)
    return list(member.attachments.filter(Exists(elsewhere)).order_by("-pk"))
