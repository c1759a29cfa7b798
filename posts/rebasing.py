"""An edit changes only what was touched, however the post has changed since the form opened.

The form carries what it first showed in a hidden field, `shown`, which its draft keeps too.
"""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from .fingerprints import fingerprint
from .forms import split_tags
from .models import Post, tag_slug
from .sheets import Sheet, as_sent

# For a form or draft that does not say what it showed: it drops no tag and opens nothing up.
UNKNOWN = {"tags": "", "audience": "public"}


def values_of(post: Post) -> dict[str, str]:
    """What the editor shows for the post as it is."""
    values = {
        "title": post.title,
        "takeaway": post.takeaway,
        "tags": ", ".join(post.tags.order_by("name").values_list("name", flat=True)),
        "about": str(post.paper_id or "focus"),
        "audience": post.audience,
    }
    shown = urlencode(values | {"text": _digest(post.text)})
    return values | {"text": post.text, "base": post.fingerprint, "shown": shown}


def rebased(sheet: Sheet, current: Mapping[str, str]) -> Sheet:
    """The sheet as if the same changes had been typed into `current`, the post's values now."""
    if "shown" not in current:
        return sheet
    then, now = _shown(sheet.values) or UNKNOWN, _shown(current)
    values = {**current, **sheet.values}
    # A form that offered no choice promised the group alone.
    values["audience"] = sheet.values.get("audience", "group")
    for name in ("title", "takeaway", "about", "audience"):
        if values[name] == then.get(name):
            values[name] = current[name]
    values["tags"] = _merged_tags(then.get("tags", ""), values["tags"], current["tags"])

    if _digest(values["text"]) == then.get("text"):
        values["text"] = current["text"]
    if now["text"] in {then.get("text"), _digest(values["text"])}:
        values["base"] = current["base"]
    if values["base"] != current["base"]:
        # Both changed the text. The old `base` makes the action refuse until both have been seen.
        now["text"] = then.get("text", "")
    return sheet.with_values(**values | {"shown": urlencode(now)})


def is_widened(sent: Sheet, rebased: Sheet) -> bool:
    """Whether the post has been made public since the form said that it was for members."""
    return sent.values.get("audience") != "public" == rebased.values.get("audience")


def _merged_tags(shown: str, typed: str, current: str) -> str:
    if shown == current:
        return typed
    before, after = split_tags(shown), split_tags(typed)
    added = [name for name in after if name not in before]
    touched = {tag_slug(name) for name in set(before) ^ set(after)}
    kept = [name for name in split_tags(current) if tag_slug(name) not in touched]
    return ", ".join(kept + added) if touched else current


def _shown(values: Mapping[str, str]) -> dict[str, str]:
    return dict(parse_qsl(values.get("shown", ""), keep_blank_values=True))


def _digest(text: str) -> str:
    return fingerprint(as_sent(text))
