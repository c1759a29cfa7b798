"""Erasing a post takes its author's words out of the summary, and leaves the leader theirs."""

import re

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from posts.models import Kind, Post

from .drafting import sentences
from .models import Part


@receiver(pre_delete, sender=Post)
def keep_leaders_wording(*, instance: Post, **_: object) -> None:
    if instance.kind != Kind.COMMENTARY:
        return
    for quote in instance.quotes.exclude(part__text="").select_related("part"):
        part, row = quote.part, Part.objects.filter(pk=quote.part_id)
        drafted = Part.objects.filter(reading=part.reading_id, published_in=None)
        # An imported summary has no draft, so its published part goes back to be one.
        if part.published_in_id and any(each.key == part.key for each in drafted):
            row.delete()
            continue
        if (text := _without(quote.text, part.text)) != part.text:
            part.set_text(text)
        wording = {name: getattr(part, name) for name in ("text", "html", "renderer_version")}
        row.update(published_in=None, has_lost_source=bool(text), **wording)
    instance.summed_up_in.filter(text="").delete()


def _without(quoted: str, wording: str) -> str:
    """The leader's box starts with the quoted sentences, so some may still be in it."""
    for block in sentences.split(quoted):
        for sentence in block.sentences:
            words = r"\s+".join(map(re.escape, sentence.split()))
            wording = re.sub(rf"(?<!\w){words}(?!\w) *", "", wording)
    return wording.strip()
