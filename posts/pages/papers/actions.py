from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise
from readings.papers.models import Paper

from .upkeep import fold


def may_merge(member: Member, *papers: Paper) -> bool:
    """Admins may; so may whoever leads a coming reading, or led one with any of the papers."""
    if member.is_admin:
        return True
    ways = [
        Q(meets_at__gte=timezone.now()),
        Q(focus__paper__in=papers),
        Q(claims__paper__in=papers),
        Q(posts__paper__in=papers),
    ]
    return any(member.leads.filter(way).exists() for way in ways)


@transaction.atomic
def merge_papers(*, actor: Member, keep: Paper, drop: Paper) -> Paper:
    """Returns the one paper that they are, also if they were that already."""
    authorise(actor, keep, drop)
    if not may_merge(actor, keep, drop):
        raise PermissionDenied(_("Only a leader or an admin can merge papers."))
    actor.group.lock()
    keep, drop = (actor.group.papers.following_merges(paper.pk) for paper in (keep, drop))
    if keep == drop:
        return keep
    if keep.pdf and drop.pdf:
        raise ValidationError(
            _("Both have an uploaded PDF. Remove one under “Correct the details”, then merge.")
        )
    fold(keep=keep, drop=drop)
    return keep


@transaction.atomic
def tell_apart(*, actor: Member, paper: Paper, other: Paper) -> None:
    """Stop offering two papers with close titles as one."""
    authorise(actor, paper, other)
    if not may_merge(actor, paper, other):
        raise PermissionDenied(_("Only a leader or an admin can do that."))
    actor.group.lock()
    paper, other = (actor.group.papers.following_merges(each.pk) for each in (paper, other))
    if paper == other:
        raise ValidationError(_("Someone has merged the two since you opened the page."))
    if other.title not in paper.differs_from:
        paper.differs_from.append(other.title)
        paper.save(update_fields=["differs_from"])
