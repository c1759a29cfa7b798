from django.dispatch import receiver

from readinggroup.groups.content import text_saved
from readinggroup.groups.models import Member
from readings.models import Claim, Reading

from .actions.file_links import link_files_in


@receiver(text_saved)
def link_files_in_note_or_remark(*, content: Reading | Claim, actor: Member, **_: object) -> None:
    link_files_in(content, writer=actor)
