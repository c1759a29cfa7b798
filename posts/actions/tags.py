"""A post's tags. Each tag is one row, which the whole group shares."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from readinggroup.text import checked_text

from ..models import TAG_LENGTH, Post, Tag, tag_slug

MOST_TAGS = 50


def tag_names(typed: Sequence[str]) -> dict[str, str]:
    """Names by slug, so that "NLP" and "#nlp" are one tag."""
    if len(typed) > MOST_TAGS:
        raise ValidationError({"tags": _("A post can have %d tags at most.") % MOST_TAGS})
    names: dict[str, str] = {}
    for each in typed:
        name = checked_text("tags", " ".join(each.split()).lstrip("#"), TAG_LENGTH)
        if slug := tag_slug(name):
            names.setdefault(slug, name)
        elif name:
            raise ValidationError({"tags": _("Each tag needs a letter or a digit.")})
    return names


def set_tags(post: Post, names: dict[str, str]) -> bool:
    """Returns whether the post has other tags than before."""
    new = [Tag(group=post.group, slug=slug, name=name) for slug, name in names.items()]
    Tag.objects.bulk_create(new, ignore_conflicts=True)
    before, after = set(post.tags.all()), set(post.group.tags.filter(slug__in=names))
    for tag in after:
        name = names[tag.slug]
        # Adding a tag takes the group's spelling. Retyping one that the post has corrects it.
        is_correction = tag in before and name.casefold() == tag.name.casefold()
        if name != tag.name and (is_correction or not tag.posts.exclude(pk=post.pk).exists()):
            _rename(tag, name)
    post.tags.set(after)
    return before != after


def _rename(tag: Tag, name: str) -> None:
    tag.name = name
    tag.save(update_fields=["name"])
    tag.posts.update(version=F("version") + 1)  # Their cards are cached by version.
