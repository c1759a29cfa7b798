from .comments import add_comment, change_comment
from .posts import change_post, pin_post, publish_post, restore_revision
from .trash import delete_writing, restore_writing

__all__ = [
    "add_comment",
    "change_comment",
    "change_post",
    "delete_writing",
    "pin_post",
    "publish_post",
    "restore_revision",
    "restore_writing",
]
