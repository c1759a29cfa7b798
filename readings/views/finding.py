"""What a page is about."""

import re

from django.shortcuts import get_object_or_404

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.actions.readings import require_runner
from readings.models import Reading
from readings.papers.models import Paper


def find_reading(member: Member, pk: int) -> Reading:
    return get_object_or_404(Reading.objects.visible_to(Viewer.of(member)), pk=pk)


def find_own_reading(member: Member, pk: int) -> Reading:
    """For pages that only its leader and admins may open."""
    reading = find_reading(member, pk)
    require_runner(member, reading)
    return reading


def papers_named(member: Member, typed_id: str) -> list[Paper]:
    """The paper of the library that a link or a button names, if there is one."""
    if not re.fullmatch(r"[0-9]{1,18}", typed_id):
        return []
    return list(Paper.objects.visible_to(Viewer.of(member)).filter(pk=typed_id))
