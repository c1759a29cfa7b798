"""Deleting one's own account."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.models import User, new_key
from readinggroup.groups.models import Group, Member, MemberQuerySet, RosterChange
from readings.models import Reading
from readings.record import keeping_record

from ..models import BlogImport
from ..moving.erasing import erase_rows
from ..moving.models import Export
from .addresses import addresses_of, forget_mail, keep_only_hashes
from .names import remove_name
from .removing import remove_private_writing, remove_published_writing


def groups_in_sole_charge(user: User) -> QuerySet[Group]:
    """Those that would be left with no admin who has joined."""
    admins = Member.objects.current().filter(group=OuterRef("pk"), is_admin=True).exclude(user=None)
    return Group.objects.filter(
        Exists(admins.filter(user=user)), ~Exists(admins.exclude(user=user))
    ).order_by("name")


def is_only_site_admin(user: User) -> bool:
    others = User.objects.filter(is_site_admin=True).exclude(pk=user.pk)
    return user.is_site_admin and not others.exists()


def members_to_erase(user: User) -> MemberQuerySet:
    """All that they are or have been, and those that wait for them under a proved address."""
    members = Member.objects.ever_of(user)
    return members | Member.objects.filter(user=None, email=user.email) if user.email else members


def delete_account(*, user: User, remove_writing: bool) -> None:
    """The account goes last, so that its owner can finish a deletion that was cut short."""
    members = _step_down(user)
    addresses, stand_in = addresses_of(user, members), _("Former member")
    for member in members:
        remove_private_writing(member)
        if remove_writing:
            remove_published_writing(member)
        selves = [each for each in members if each.group_id == member.group_id]
        remove_name(member, user, selves=selves, addresses=addresses, stand_in=stand_in)
        _forget_blog_names(member)
    with transaction.atomic():
        for member in members:
            keep_only_hashes(member, user)
            _unsign(member, stand_in)
        forget_mail(user, members, addresses)
        user.delete()
    erase_rows(Export.objects.filter(group__in=[member.group_id for member in members]))


@transaction.atomic
def _step_down(user: User) -> list[Member]:
    members = members_to_erase(user)
    # With the groups locked, two admins cannot each leave the other in charge.
    list(Group.objects.select_for_update().filter(pk__in=members.values("group")).order_by("pk"))
    if stranded := list(groups_in_sole_charge(user)):
        raise ValidationError(
            _("You are the only admin of %s. Make someone else an admin, or delete the group.")
            % ", ".join(map(str, stranded))
        )
    members.update(is_admin=False)
    return list(members.select_related("group").order_by("group", "pk"))


def _forget_blog_names(member: Member) -> None:
    names = {member.name, *member.blog_names.values_list("name", flat=True)}
    for run in BlogImport.objects.filter(group=member.group):
        authors = run.summary.get("authors", [])
        if names.intersection(authors):
            run.summary["authors"] = [name for name in authors if name not in names]
            run.save(update_fields=["summary"])
            run.delete_file()
    member.blog_names.all().delete()


def _unsign(member: Member, stand_in: str) -> None:
    now = timezone.now()
    with keeping_record(Reading.objects.in_group(member.group), member):
        for traces in (
            member.absences,
            member.extensions,
            member.votes,
            member.marks,
            member.drafts,
        ):
            traces.all().delete()
    # Pages cache a post or comment, with its author's name, by its version.
    member.posts.update(version=F("version") + 1)
    member.comments.update(version=F("version") + 1)
    member.group.tags.filter(posts=None).delete()
    if not member.removed_at:
        RosterChange.objects.create(
            group=member.group, member=member, by=member, kind=RosterChange.Kind.LEFT
        )
    if member.takes_part:
        member.takes_part_until = now
    member.removed_at = member.removed_at or now
    member.name, member.email, member.user, member.invited_at = stand_in, "", None, None
    member.invitation_key, member.feed_key = new_key(), new_key()
    member.save()
