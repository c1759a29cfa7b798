"""What an admin can do to the members who are ticked on the roster."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from . import actions

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_ALL_GONE = _("Nothing changed, since they have left the group.")


@dataclass(frozen=True)
class BulkAction:
    run: Callable[..., int]
    outcome: "StrOrPromise"
    if_nobody: "StrOrPromise" = _ALL_GONE

    def report(self, count: int) -> str:
        return self.outcome % count if count else str(self.if_nobody)


BULK_ACTIONS = {
    "resend": BulkAction(
        actions.resend_invitations,
        ngettext_lazy("%d invitation is on its way.", "%d invitations are on their way."),
        _("None of them is waiting for an invitation, so none was sent."),
    ),
    "make_admin": BulkAction(
        partial(actions.set_admin, is_admin=True),
        ngettext_lazy("%d person is now an admin.", "%d people are now admins."),
    ),
    "unmake_admin": BulkAction(
        partial(actions.set_admin, is_admin=False),
        ngettext_lazy("%d person is now a plain member.", "%d people are now plain members."),
    ),
    "take_part": BulkAction(
        partial(actions.set_taking_part, takes_part=True),
        ngettext_lazy("%d person now takes part.", "%d people now take part."),
    ),
    "listen": BulkAction(
        partial(actions.set_taking_part, takes_part=False),
        ngettext_lazy("%d person now owes nothing.", "%d people now owe nothing."),
    ),
    "remove": BulkAction(
        actions.remove_members,
        ngettext_lazy("%d person was removed.", "%d people were removed."),
    ),
    "restore": BulkAction(
        actions.restore_members,
        ngettext_lazy("%d person is back in the group.", "%d people are back in the group."),
        _("They have no address any more, so they cannot be brought back."),
    ),
}
