"""What a change to a paper, or a merge of two, means for the readings and posts that show it."""

from django.db import transaction
from django.db.models import F, Q

from readinggroup.celery import wake
from readinggroup.groups.content import Audience
from readinggroup.search import index
from readings.models import Reading
from readings.papers import details
from readings.papers.identity import remember
from readings.papers.models import Alias, Paper
from readings.suggestions.models import Suggestion

from ...models import Post


def follow_change(paper: Paper) -> None:
    readings = Reading.objects.in_group(paper.group).filter(focus__paper=paper)
    posts = Post.objects.filter(Q(paper=paper) | Q(reading__in=readings))
    # Posts are cached by version, and calendars take up a new title only with a new sequence.
    posts.update(version=F("version") + 1)
    if readings.update(sequence=F("sequence") + 1):
        wake("readings.tasks.announce_due")  # An announcement waits for its paper's title.
    index.put(
        *(reading.search_document() for reading in readings.with_papers()),
        *(post.search_document() for post in posts.published().select_related("author", "paper")),
    )


@transaction.atomic
def fold(*, keep: Paper, drop: Paper) -> None:
    """Move all that hangs on one paper to another, and let its names lead there."""
    _fold_claims(keep, drop)
    _fold_suggestions(keep, drop)
    drop.focus.filter(reading__focus__paper=keep).delete()
    for relation in Paper._meta.related_objects:
        rows = relation.field.model._base_manager.filter(**{relation.field.name: drop})
        rows.update(**{relation.field.name: keep})

    dropped = drop.as_citation()
    details.fill_gaps(keep, dropped)
    keep.other_versions += drop.other_versions
    if drop.title and (drop.title != keep.title or drop.url not in {"", keep.url}):
        keep.other_versions.append({"title": drop.title, "byline": drop.byline, "url": drop.url})
    keep.look_up_at = keep.look_up_at or drop.look_up_at
    if not keep.pdf:
        keep.pdf = drop.pdf.name
    elif drop.pdf:
        transaction.on_commit(lambda: drop.pdf.delete(save=False))

    remember([(keep, dropped)])
    Alias.objects.update_or_create(
        group=keep.group, key=Alias.key_for_number(drop.pk), defaults={"paper": keep}
    )
    index.remove("paper", drop.pk)
    drop.delete()
    details.save_changed(keep)


def _fold_claims(keep: Paper, drop: Paper) -> None:
    """Someone who claimed both for one reading is left with one claim and both remarks."""
    kept = {(claim.reading_id, claim.member_id): claim for claim in keep.claims.all()}
    for claim in drop.claims.all():
        twin = kept.get((claim.reading_id, claim.member_id))
        if twin is None:
            continue
        if claim.text and claim.text != twin.text:
            twin.text = f"{twin.text}\n\n{claim.text}".strip()
            twin.html += claim.html
            claim.file_links.update(claim=twin)
            twin.renderer_version = min(twin.renderer_version, claim.renderer_version)
            if claim.audience != twin.audience:
                twin.audience = Audience.GROUP
        twin.created_at = min(twin.created_at, claim.created_at)
        twin.save()
        claim.delete()


def _fold_suggestions(keep: Paper, drop: Paper) -> None:
    kept = Suggestion.objects.filter(paper=keep).first()
    dropped = Suggestion.objects.filter(paper=drop).first()
    if kept and dropped:
        dropped.votes.exclude(member__votes__suggestion=kept).update(suggestion=kept)
        dropped.reasons.update(suggestion=kept)
        kept.removed_at = kept.removed_at and dropped.removed_at
        kept.created_at = max(kept.created_at, dropped.created_at)
        kept.save()
        dropped.delete()
