"""Takes a person's name and address out of the texts that stay.

Anyone can call themselves "Topic Models" and then leave, so in other people's writing only what
surely points at the person is replaced: a mention, or a proved address.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Model, Q, QuerySet

from posts.mentions import forget_mentions_of
from posts.models import Attachment, Comment, Draft, Kind, Post, Revision
from posts.rewriting import save_unless_edited
from posts.summary.models import Part, Quote
from readinggroup.accounts.models import User
from readinggroup.groups.content import Content
from readinggroup.groups.models import Group, Member
from readings.models import Claim, Reading
from readings.suggestions.models import Reason

from ..moving.tables import in_batches
from .addresses import Addresses

# Chinese and Japanese put no space between a name and the next word.
STARTS, ENDS = r"(?<![a-zA-Z0-9À-ž])", r"(?![a-zA-Z0-9À-ž])"
AT = r"(?<=@)(?<![\w/]@)"
# "@Eve Sedgwick" is not Eve Ray.
NO_SURNAME = r"(?! [A-ZÀ-Þ]\w)"

# Where members type, with each model's way to its group.
TYPED_FIELDS: dict[type[Model], tuple[str, list[str]]] = {
    Group: ("pk", ["description", "place"]),
    Reading: ("group", ["text", "title", "speaker", "abstract", "bio", "place", "cancel_reason"]),
    Claim: ("group", ["text"]),
    Reason: ("suggestion__group", ["text"]),
    Post: ("group", ["text", "title", "takeaway"]),
    Revision: ("post__group", ["text", "title", "takeaway"]),
    Draft: ("author__group", ["text", "details"]),
    Comment: ("group", ["text"]),
    Attachment: ("group", ["name"]),
    Part: ("group", ["text"]),
    Quote: ("group", ["text"]),
}


def remove_name(
    place: Member, user: User, *, selves: Sequence[Member], addresses: Addresses, stand_in: str
) -> None:
    """`selves` are all the members that the user has been in this group."""
    forget_mentions_of(place, stand_in=stand_in)
    group = place.group
    names = {name for name in (user.name, *(each.name for each in selves)) if name.strip()}
    first_names = {name.split()[0] for name in names}
    namesakes = group.members.current().exclude(pk__in=[each.pk for each in selves])
    others = list(namesakes.values_list("name", flat=True))
    shared = {*others, *(other.partition(" ")[0] for other in others)}

    known, proved = map(_whole_addresses, (addresses.known, addresses.proved))
    mentions = [
        *(rf"{AT}{_spelled(name)}{ENDS}" for name in sorted(names - shared)),
        *(rf"{AT}{_spelled(name)}{ENDS}{NO_SURNAME}" for name in sorted(first_names - shared)),
    ]
    # A single short word, such as Will or Bayes, is a name only where it signs a text.
    full_names = [
        f"{STARTS}{_spelled(name)}{ENDS}"
        for name in sorted(names - shared)
        if " " in name or not name.isascii()
    ]
    sign_offs = [rf"(?m:^[-–—~ ]*{re.escape(name)}\.?\s*\Z)" for name in names | first_names]
    own = _Replacer([*known, *mentions, *full_names, *sign_offs], stand_in)
    in_summaries = _Replacer([*proved, *mentions, *full_names], stand_in)
    elsewhere = _Replacer([*proved, *mentions], stand_in)

    own.apply(place.posts.all(), "text", "title", "takeaway")
    own.apply(place.comments.all(), "text")
    own.apply(place.claims.all(), "text")
    own.apply(place.leads.all(), "text")
    own.apply(place.reasons.all(), "text")
    own.apply(Attachment.objects.filter(uploader=place), "name")
    own.apply(Quote.objects.filter(post__author=place), "text")

    took_part = Q(posts__author=place) | Q(claims__member=place) | Q(leader=place)
    weeks = group.readings.filter(took_part).values("pk")
    in_summaries.apply(Post.objects.filter(reading__in=weeks, kind=Kind.SUMMARY), "text", "title")
    in_summaries.apply(Part.objects.filter(reading__in=weeks), "text")

    for model, (path_to_group, fields) in TYPED_FIELDS.items():
        has_an_at = Q(*((f"{field}__icontains", "@") for field in fields), _connector=Q.OR)
        rows = model._default_manager.filter(has_an_at, **{path_to_group: group.pk})
        elsewhere.apply(rows, *fields)


def _whole_addresses(addresses: Iterable[str]) -> list[str]:
    return [rf"(?<![\w.+-])(?i:{re.escape(each)})(?!\.?[\w-])" for each in sorted(addresses)]


def _spelled(name: str) -> str:
    """In any case, and also as in `ada_lovelace.pdf`."""
    return "(?i:{})".format(r"[\s_.-]+".join(map(re.escape, name.split())))


class _Replacer:
    def __init__(self, patterns: Iterable[str], stand_in: str) -> None:
        self.pattern = re.compile("|".join(patterns) or "(?!)")
        self.stand_in = stand_in

    def apply(self, rows: QuerySet[Any], *fields: str) -> None:
        for batch in in_batches(rows):
            for row in batch:
                before = {name: getattr(row, name) for name in fields}
                after = {
                    name: self._replaced(before[name], row._meta.get_field(name).max_length)
                    for name in fields
                }
                if after != before:
                    for name, value in after.items():
                        setattr(row, name, value)
                    if isinstance(row, Content):
                        row.set_text(row.text)
                    save_unless_edited(row, **before)

    def _replaced(self, value: Any, limit: int | None = None) -> Any:
        if isinstance(value, dict):  # A draft's title and other details.
            return {key: self._replaced(each) for key, each in value.items()}
        if isinstance(value, str):
            return self.pattern.sub(lambda found: self.stand_in, value)[:limit]
        return value
