"""Erasing a post takes its author's words out of the summary, and leaves the leader theirs."""

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from posts.models import Kind, Post

from .models import Part
from .wording import quoted_in, without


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
        if (text := without(part.text, quoted_in(part.text, [quote]))) != part.text:
            part.set_text(text)
        wording = {name: getattr(part, name) for name in ("text", "html", "renderer_version")}
        row.update(published_in=None, has_lost_source=bool(text), **wording)
    instance.summed_up_in.filter(text="").delete()
