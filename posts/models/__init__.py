from .attachments import Attachment
from .comments import COMMENT_LENGTH, Comment, CommentQuerySet, comment_url, deleted_with_comments
from .drafts import Draft
from .file_links import FILE_ADDRESS, FileLink
from .mentions import Mention, MentionNotice
from .posts import (
    LINE_LENGTH,
    POST_LENGTH,
    TAG_LENGTH,
    Kind,
    Post,
    PostQuerySet,
    Revision,
    Tag,
    awaiting_commentary,
    tag_slug,
)
from .renderings import FailedRendering
from .writing import TRASH_KEEPS

__all__ = [
    "COMMENT_LENGTH",
    "FILE_ADDRESS",
    "LINE_LENGTH",
    "POST_LENGTH",
    "TAG_LENGTH",
    "TRASH_KEEPS",
    "Attachment",
    "Comment",
    "CommentQuerySet",
    "Draft",
    "FailedRendering",
    "FileLink",
    "Kind",
    "Mention",
    "MentionNotice",
    "Post",
    "PostQuerySet",
    "Revision",
    "Tag",
    "awaiting_commentary",
    "comment_url",
    "deleted_with_comments",
    "tag_slug",
]
