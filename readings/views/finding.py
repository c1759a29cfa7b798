"""What a page is about."""

from django.shortcuts import get_object_or_404

from readinggroup.addresses import ids_among
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.actions.readings import require_leader
from readings.models import Reading
from readings.papers.models import Paper


def find_reading(member: Member, pk: int) -> Reading:
    return get_object_or_404(Reading.objects.visible_to(Viewer.of(member)), pk=pk)


def find_own_reading(member: Member, pk: int) -> Reading:
    """For pages that only its leader and admins may open."""
    reading = find_reading(member, pk)
    require_leader(member, reading)
    return reading


def papers_named(member: Member, typed_id: str) -> list[Paper]:
    """The paper of the library that a link or a button names, if there is one."""
    return list(Paper.objects.visible_to(Viewer.of(member)).filter(pk__in=ids_among(typed_id)))
