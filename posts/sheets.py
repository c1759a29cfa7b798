"""What an editor holds, and where: the same on the page, in a request and in a draft."""

import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Self

from django.core import signing
from django.db.models import QuerySet
from django.urls import reverse

from readinggroup.groups.prepared import prepared
from readinggroup.text import storable

from .fingerprints import fingerprint
from .models import Draft, Kind
from .models.drafts import TYPED_DETAILS

COMMENT = "comment"
FIELDS = ("text", *TYPED_DETAILS, "about", "audience", "parent", "base", "shown")
SEAL_LASTS = timedelta(days=365)
SALT = "posts.sheets"


def new_token() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Place:
    """Who is writing what: a post or an edit of one, a comment or an edit of one."""

    author_id: int
    kind: str
    reading_id: int | None = None
    post_id: int | None = None
    comment_id: int | None = None

    @classmethod
    def of(cls, draft: Draft) -> Self:
        return cls(draft.author_id, draft.kind, draft.reading_id, draft.post_id, draft.comment_id)

    @property
    def key(self) -> str:
        return "-".join(str(part or 0) for part in vars(self).values())

    @property
    def drafts(self) -> QuerySet[Draft]:
        return Draft.objects.filter(**vars(self))

    @property
    def is_edit(self) -> bool:
        return bool(self.comment_id or (self.post_id and self.kind != COMMENT))

    @property
    def takes_one_text(self) -> bool:
        """Whether two texts here are rivals. Two new notes, or comments, need not be."""
        return self.is_edit or self.kind in {Kind.COMMENTARY, Kind.REFLECTION}

    def url(self, slug: str) -> str:
        if self.comment_id:
            return reverse("posts:edit_comment", args=[slug, self.comment_id])
        if self.post_id:
            name = "posts:comment_on_post" if self.kind == COMMENT else "posts:edit"
            return reverse(name, args=[slug, self.post_id])
        if self.reading_id and self.kind == COMMENT:
            return reverse("posts:comment_on_reading", args=[slug, self.reading_id])
        if self.reading_id:
            return reverse("posts:write", args=[slug, self.reading_id, self.kind])
        return reverse("posts:write_note", args=[slug])


@dataclass(frozen=True)
class Sheet:
    place: Place
    values: Mapping[str, str] = field(default_factory=dict)
    # As on a Draft: this page's own name, the stamp of the draft that it last saw, and the page
    # that began that draft, if another did.
    tab: str = field(default_factory=new_token)
    stamp: str = ""
    origin: str = ""
    opened: float = field(default_factory=lambda: time.time())
    # When these values were typed, in milliseconds on the site's clock. The page counts on from
    # `clock`, and never gives the same number twice. A page without scripts leaves it at 0.
    typed: int = 0

    @classmethod
    def resumed(cls, place: Place, initial: Mapping[str, str], draft: Draft | None) -> Self:
        if draft is None:
            return cls(place, initial)
        # What the draft's form showed is the draft's own to say.
        values = {**initial, "shown": "", **draft.details, "text": draft.text}
        return cls(place, values, stamp=draft.stamp, origin=draft.origin or draft.tab)

    @classmethod
    def unsealed(cls, data: Mapping[str, object]) -> Self | None:
        """The sheet that a form sent, if this site made the form."""
        try:
            place, tab, opened = signing.loads(str(data.get("seal")), salt=SALT, max_age=SEAL_LASTS)
        except signing.BadSignature:
            return None
        return cls(Place(*place), tab=tab, opened=opened).filled(data)

    def filled(self, data: Mapping[str, object]) -> Self:
        values = {name: as_sent(data[name]) for name in FIELDS if name in data}
        number = re.fullmatch(r"[0-9]{1,15}", str(data.get("typed")))
        typed = int(number[0]) if number else 0
        stamp, origin = (as_sent(data.get(name, ""))[:32] for name in ("stamp", "origin"))
        return replace(self, values=values, stamp=stamp, origin=origin, typed=typed)

    def with_values(self, **values: str) -> Self:
        return replace(self, values={**self.values, **values})

    @property
    def seal(self) -> str:
        """Signed, so that a form can show whose text it holds after their login has ended."""
        return signing.dumps([astuple(self.place), self.tab, self.opened], salt=SALT)

    @property
    def text(self) -> str:
        return self.values.get("text", "")

    @property
    def details(self) -> dict[str, str]:
        return {name: value for name, value in self.values.items() if name != "text"}

    @property
    def is_blank(self) -> bool:
        return not any(self.values.get(name, "").strip() for name in ("text", *TYPED_DETAILS))

    @property
    def clock(self) -> int:
        return max(int(self.opened * 1000), self.typed)

    @property
    def typed_at(self) -> datetime:
        """Held between the page's opening and now, whatever the browser's clock has done."""
        seconds = min(self.clock / 1000, time.time()) if self.typed else time.time()
        return datetime.fromtimestamp(seconds, UTC)

    @property
    def opened_at(self) -> datetime:
        return datetime.fromtimestamp(self.opened, UTC)

    @property
    def text_key(self) -> str:
        """The same on every device that has this draft open with this text."""
        return fingerprint(self.origin or self.tab, self.text)[:16]

    @property
    def form_key(self) -> str:
        typed = {name: self.values.get(name, "") for name in TYPED_DETAILS}
        # Publishing claims a typed paper, after which the editor opens with that one ticked.
        return self.text_key + fingerprint(typed, typed["paper"] or self.values.get("about"))[:16]


@prepared
def drafts_in(place: Place) -> QuerySet[Draft]:
    return place.drafts.order_by("-saved_at", "-pk")


def as_sent(value: object) -> str:
    """With the plain line ends that a draft or a text is stored with."""
    return storable(re.sub(r"\r\n?", "\n", str(value)))
