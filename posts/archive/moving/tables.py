"""What moves with a group. The export, the import and the erasing of a group all follow this."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import Exists, Field, Model, OuterRef, QuerySet

from posts.models import Attachment, Comment, FileLink, Mention, Post, Tag, deleted_with_comments
from posts.summary.models import Mark, Part, Quote
from readinggroup.groups.models import AddressHash, Group, Member, RosterChange
from readinggroup.groups.viewer import Viewer
from readings.models import Absence, Claim, Completion, Extension, FocusPaper, Reading, SettledDuty
from readings.papers.models import Alias, Paper
from readings.suggestions.models import Reason, Suggestion, Vote

from ..blogs.staging import STAGED
from ..models import BlogAuthor

# Raise this when a released format changes, and teach `upgrading` to read the old one.
VERSION = 2
FORMAT = "readinggroup group"
MANIFEST = "group.json"
BATCH = 100

Row = TypeVar("Row", bound=Model)
Record = dict[str, Any]


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    # Named one by one, so that a new field stays behind until someone decides that it may leave.
    field_names: str
    rows: Callable[[Viewer], QuerySet[Any]]

    @cached_property
    def fields(self) -> "list[Field[Any, Any]]":
        known = {field.name: field for field in self.model._meta.fields}
        return [known[name] for name in self.field_names.split()]

    @cached_property
    def is_numbered(self) -> bool:
        """Whether other rows refer to this table's."""
        return any(field.related_model is self.model for table in TABLES for field in table.fields)


def sheet_path(table_name: str, number: int) -> str:
    return f"data/{table_name}-{number}.json"


def whole_view(group: Group) -> Viewer:
    """An admin who is nobody in particular, and so has no drafts and no loose files."""
    return Viewer(group, Member(pk=0, group=group, is_admin=True))


def in_batches(rows: QuerySet[Row]) -> Iterator[list[Row]]:
    """By id, so that each batch costs the same, and the rows may be changed on the way."""
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        yield list(rows.filter(pk__in=ids[start : start + BATCH]).order_by("pk"))


def _visible(model: Any) -> Callable[[Viewer], QuerySet[Any]]:
    return lambda viewer: model.objects.visible_to(viewer)


def _under(
    model: type[Model], field: str, parents: Callable[[Viewer], QuerySet[Any]]
) -> Callable[[Viewer], QuerySet[Any]]:
    """The rows whose parent moves."""
    return lambda viewer: model._default_manager.filter(
        Exists(parents(viewer).filter(pk=OuterRef(field)))
    )


def _members(viewer: Viewer) -> QuerySet[Member]:
    return viewer.group.members.exclude(removed_at=STAGED)


def _aliases(viewer: Viewer) -> QuerySet[Alias]:
    return Alias.objects.filter(group=viewer.group).exclude(key__startswith="number:")


def _tags(viewer: Viewer) -> QuerySet[Tag]:
    return viewer.group.tags.filter(Exists(_posts(viewer).filter(tags=OuterRef("pk"))))


def _posts_and_stand_ins(viewer: Viewer) -> QuerySet[Post]:
    """A deleted post leaves emptied, to hold its comments."""
    return Post.objects.visible_to(viewer) | deleted_with_comments(viewer)


def _mentions(viewer: Viewer) -> QuerySet[Mention]:
    in_posts = _under(Mention, "post", _posts)(viewer)
    return in_posts | _under(Mention, "comment", _visible(Comment))(viewer)


def _parts(viewer: Viewer) -> QuerySet[Part]:
    """Those of published summaries, unless they draw on a post that has been deleted."""

    def is_shown(field: str) -> Exists:
        return Exists(_posts(viewer).filter(pk=OuterRef(field)))

    hidden = Quote.objects.filter(~is_shown("post"), part=OuterRef("pk"))
    return Part.objects.in_group(viewer.group).filter(is_shown("published_in"), ~Exists(hidden))


_papers, _readings, _posts = _visible(Paper), _visible(Reading), _visible(Post)
_STEPS = "claim_mode commentary_mode reflection_mode"

GROUP = Table(
    "group",
    Group,
    f"""slug name description privacy time_zone weekday hour minutes place call_url {_STEPS}
    claim_days_before commentary_days_before reflection_days_after reminder_hours
    members_take_dates post_first best_weeks macros address_key created_at archived_at""",
    lambda viewer: Group.objects.filter(pk=viewer.group.pk),
)

# Each table comes after those that it refers to.
TABLES = [
    Table(
        "members",
        Member,
        "name email is_admin takes_part_from takes_part_until removed_at gets_mail post_mail",
        _members,
    ),
    Table(
        "roster_changes",
        RosterChange,
        "member by kind made_at",
        _under(RosterChange, "member", _members),
    ),
    Table(
        "address_hashes",
        AddressHash,
        "member digest",
        lambda viewer: viewer.group.address_hashes.all(),
    ),
    Table("blog_authors", BlogAuthor, "name member", _under(BlogAuthor, "member", _members)),
    Table(
        "papers",
        Paper,
        """title authors has_more_authors venue year abstract url pdf_url doi arxiv_id pdf
        other_versions differs_from corrected created_at""",
        _papers,
    ),
    Table("paper_aliases", Alias, "paper key", _aliases),
    Table(
        "readings",
        Reading,
        f"""status format title speaker abstract bio text audience leader needs_leader meets_at
        place call_url {_STEPS} claim_due commentary_due reflection_due notices announced_at
        announcement_owed cancel_reason uid sequence""",
        _readings,
    ),
    Table(
        "focus_papers",
        FocusPaper,
        "reading paper position",
        _under(FocusPaper, "reading", _readings),
    ),
    Table("claims", Claim, "reading member paper text audience created_at", _visible(Claim)),
    Table(
        "absences",
        Absence,
        "member reading first_day last_day is_own",
        _under(Absence, "member", _members),
    ),
    Table(
        "extensions", Extension, "reading member step due", _under(Extension, "reading", _readings)
    ),
    Table(
        "completions",
        Completion,
        "reading member step done_at",
        _under(Completion, "reading", _readings),
    ),
    Table(
        "settled_duties",
        SettledDuty,
        "reading member step due is_expected is_excused_by_self is_excused_by_admin",
        _under(SettledDuty, "reading", _readings),
    ),
    Table("suggestions", Suggestion, "paper member created_at removed_at", _visible(Suggestion)),
    Table(
        "reasons",
        Reason,
        "suggestion member text",
        _under(Reason, "suggestion", _visible(Suggestion)),
    ),
    Table("votes", Vote, "suggestion member", _under(Vote, "member", _members)),
    Table("tags", Tag, "name slug", _tags),
    Table(
        "posts",
        Post,
        """kind author reading paper title takeaway text audience is_pinned published_at edited_at
        import_key is_emptied""",
        _posts_and_stand_ins,
    ),
    Table("post_tags", Post.tags.through, "post tag", _under(Post.tags.through, "post", _posts)),
    Table(
        "comments",
        Comment,
        "author post reading parent text audience created_at edited_at import_key",
        _visible(Comment),
    ),
    Table("mentions", Mention, "post comment name member", _mentions),
    Table(
        "attachments",
        Attachment,
        "uploader reading audience key name file content_type size created_at",
        _visible(Attachment),
    ),
    Table(
        "file_links",
        FileLink,
        "attachment post comment reading claim source is_borrowed audience",
        lambda viewer: FileLink.objects.filter(attachment__group=viewer.group).visible_to(viewer),
    ),
    Table("marks", Mark, "member post", _under(Mark, "post", _posts)),
    Table(
        "summary_parts",
        Part,
        "reading published_in section position paper commentary claim text audience",
        _parts,
    ),
    Table("summary_quotes", Quote, "part post text audience", _under(Quote, "part", _parts)),
]
