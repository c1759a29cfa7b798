"""What an import will do, or did, in numbers."""

from dataclasses import dataclass, field

from django.utils.translation import gettext_lazy as _

COMING_IN = {
    "posts": _("Posts"),
    "pages": _("Pages, as notes"),
    "unpublished": _("Drafts and hidden posts, kept unpublished"),
    "comments": _("Comments"),
}
LEFT_OUT = {
    "known": _("Imported before"),
    "spam": _("Spam"),
    "unapproved": _("Comments that were never approved"),
    "pingback": _("Pingbacks and trackbacks"),
    "orphan": _("Comments on posts that are not in the export"),
    "deleted": _("Deleted on the blog"),
    "attachment": _("Attachments (the export has only their addresses)"),
    "other": _("Menus and other parts of the old site"),
}


@dataclass
class Report:
    counts: dict[str, int] = field(default_factory=dict)
    authors: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(self.counts.get(name, 0) for name in COMING_IN)

    @property
    def coming_in(self) -> list[tuple[str, int]]:
        return [(str(label), self.counts[n]) for n, label in COMING_IN.items() if n in self.counts]

    @property
    def left_out(self) -> list[tuple[str, int]]:
        return [(str(label), self.counts[n]) for n, label in LEFT_OUT.items() if n in self.counts]
