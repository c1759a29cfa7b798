"""What an admin can do to the members who are ticked on the roster."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from ..models import Member
from . import actions

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_ALL_GONE = _("Nothing changed, since they have left the group.")


@dataclass(frozen=True)
class BulkAction:
    """The reply counts who is as wanted, not who was changed, so a repeat reads as the first."""

    run: Callable[..., int]
    is_done_for: Callable[[Member], bool]
    outcome: "StrOrPromise"
    if_nobody: "StrOrPromise" = _ALL_GONE

    def report(self, members: list[Member]) -> str:
        count = sum(map(self.is_done_for, members))
        return self.outcome % count if count else str(self.if_nobody)


BULK_ACTIONS = {
    "resend": BulkAction(
        actions.resend_invitations,
        lambda m: bool(m.email) and not m.removed_at and not (m.user and m.user.email),
        ngettext_lazy("%d invitation is on its way.", "%d invitations are on their way."),
        _("None of them is waiting for an invitation, so none was sent."),
    ),
    "make_admin": BulkAction(
        partial(actions.set_admin, is_admin=True),
        lambda m: m.is_admin,
        ngettext_lazy("%d person is now an admin.", "%d people are now admins."),
    ),
    "unmake_admin": BulkAction(
        partial(actions.set_admin, is_admin=False),
        lambda m: not m.is_admin and not m.removed_at,
        ngettext_lazy("%d person is now a plain member.", "%d people are now plain members."),
    ),
    "take_part": BulkAction(
        partial(actions.set_taking_part, takes_part=True),
        lambda m: m.takes_part,
        ngettext_lazy("%d person now takes part.", "%d people now take part."),
    ),
    "listen": BulkAction(
        partial(actions.set_taking_part, takes_part=False),
        lambda m: not m.takes_part and not m.removed_at,
        ngettext_lazy("%d person now owes nothing.", "%d people now owe nothing."),
    ),
    "remove": BulkAction(
        actions.remove_members,
        lambda m: m.removed_at is not None,
        ngettext_lazy("%d person was removed.", "%d people were removed."),
    ),
    "restore": BulkAction(
        actions.restore_members,
        lambda m: m.removed_at is None,
        ngettext_lazy("%d person is back in the group.", "%d people are back in the group."),
        _("They have no address any more, so they cannot be brought back."),
    ),
}
