"""What the actions on posts and comments check alike."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience, Content
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import authorise
from readinggroup.text import checked_text
from readings.papers.models import Paper

from ..models import Comment, Post


class StaleTextError(ValidationError):
    """The text being replaced is newer than the one that the editor started from."""

    def __init__(self) -> None:
        super().__init__(
            _(
                "This was changed in another tab or window after you opened it. "
                "Compare the two texts, then save again to replace it with yours."
            )
        )


def checked_body(text: str, limit: int) -> str:
    if not text.strip():
        raise ValidationError({"text": _("Write something first.")})
    return checked_text("text", text, limit)


def authorise_author(actor: Member, writing: Post | Comment) -> None:
    authorise(actor, writing)
    if writing.author_id != actor.pk:
        raise PermissionDenied(_("Only its author can change this."))


def current_paper(group: Group, pk: int) -> Paper | None:
    """The paper with this id, or the one that it was merged into."""
    papers = Paper.objects.in_group(group)
    return papers.filter(pk=pk).first() or papers.once_numbered(pk).first()


def audience_under(group: Group, *parents: Content | None) -> Audience:
    """What is written under something private stays so, even if that is opened up later."""
    if any(parent and parent.audience == Audience.GROUP for parent in parents):
        return Audience.GROUP
    return Audience.of_writing(group)
