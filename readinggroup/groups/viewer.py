"""Who is looking at a group, and who may act in it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol, Self
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from readinggroup.accounts.models import User

from .admission import accept_invitation
from .models import Group, Member, MemberQuerySet, Privacy
from .prepared import prepared


@dataclass(frozen=True)
class Viewer:
    """A current member of the group, or (with no member) anyone else."""

    group: Group
    member: Member | None = None

    @classmethod
    def of(cls, member: Member) -> Self:
        return cls(member.group, None if member.removed_at else member)

    @classmethod
    def find(cls, user: User | AnonymousUser, **group_lookup: object) -> Self:
        """The user as a viewer of one group. A private group does not exist for outsiders."""
        if isinstance(user, User):
            lookup = {f"group__{field}": value for field, value in group_lookup.items()}
            for member in _places(user.pk, *lookup.items()) or _take_up_invitation(user, lookup):
                member.user = user
                return cls(member.group, member)
        return cls(
            get_object_or_404(Group.objects.exclude(privacy=Privacy.PRIVATE), **group_lookup)
        )

    @property
    def standpoint(self) -> Hashable | None:
        """Equal for viewers who see the same readings, claims, posts and comments.

        Under post-first, that depends on who they are and on the time, and this is None.
        """
        if self.group.post_first and not self.is_admin:
            return None
        return self.group.pk, self.group.privacy, self.member is None

    @property
    def is_admin(self) -> bool:
        return self.member is not None and self.member.is_admin

    @property
    def zone(self) -> ZoneInfo:
        return self.member.zone if self.member else self.group.zone

    def require_member(self) -> Member:
        if self.member is None:
            raise PermissionDenied(_("Only members of the group can do that."))
        return self.member


@prepared
def _places(user_id: int, *lookup: tuple[str, object]) -> MemberQuerySet:
    return Member.objects.current().select_related("group").filter(*lookup, user=user_id)


def _take_up_invitation(user: User, lookup: dict[str, object]) -> list[Member]:
    """Someone who has an account accepts an invitation by coming to the group."""
    invited = Member.objects.open_to(user).filter(**lookup).first() if user.email else None
    if invited is None:
        return []
    accept_invitation(user=user, group=invited.group)
    return list(_places(user.pk, *lookup.items()))


class OfGroup(Protocol):
    @property
    def group_id(self) -> int: ...


def authorise(
    actor: Member, *objects: OfGroup | None, admin: bool = False, even_archived: bool = False
) -> None:
    """What every action checks first: a current member, an open group, and its own objects."""
    if actor.removed_at or any(each and each.group_id != actor.group_id for each in objects):
        raise Http404
    if admin and not actor.is_admin:
        raise PermissionDenied(_("Only an admin of the group can do that."))
    if actor.group.archived_at and not even_archived:
        raise PermissionDenied(_("This group is archived. An admin can reopen it in its settings."))
