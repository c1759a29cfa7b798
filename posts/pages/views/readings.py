"""This week, and any one reading."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Count, Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from posts.models import Kind, Post, awaiting_commentary
from posts.standing import Standing, standings
from posts.summary.models import Mark
from readinggroup.groups.access import group_page
from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import Viewer
from readings.models import FocusPaper, Reading, ReadingQuerySet, may_add_readings

from ..cards import Card, read_cards, render_cards
from ..related import related_papers, takes_claims
from ..timeline import timeline
from .posts import pinned_posts

LATER_SHOWN = 4
# Weeks overlap, but no step stays open for more meetings than this.
EARLIER_OPEN = 3


@group_page
@require_safe
def this_week(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    readings = _readings(viewer)
    context: dict[str, object] = {
        "section": "this_week",
        "pinned": pinned_posts(viewer),
        "can_announce": viewer.member and may_add_readings(viewer.member),
    }
    reading = readings.this_week()
    if reading is None:
        return render(request, "pages/no_reading.html", context)

    by_date = readings.order_by("meets_at", "pk")
    later = list(
        by_date.filter(meets_at__gte=reading.meets_at).exclude(pk=reading.pk)[:LATER_SHOWN]
    )
    earlier = list(
        by_date.reverse().announced().filter(meets_at__lt=reading.meets_at)[:EARLIER_OPEN]
    )
    context |= _reading_context(reading, viewer, nearby=earlier + later) | {"later": later}
    if earlier:
        posts = Post.objects.visible_to(viewer).filter(reading=earlier[0])
        counts = dict(posts.values_list("kind").annotate(Count("pk")))
        context |= {"last": earlier[0], "last_counts": counts}
    return render(request, "pages/this_week.html", context)


@group_page
@require_safe
def reading(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    found = get_object_or_404(_readings(viewer), pk=pk)
    context = _reading_context(found, viewer) | {"section": "schedule"}
    return render(request, "pages/reading.html", context)


def _readings(viewer: Viewer) -> ReadingQuerySet:
    return Reading.objects.visible_to(viewer).select_related("leader")


def _reading_context(
    reading: Reading, viewer: Viewer, nearby: Sequence[Reading] = ()
) -> dict[str, object]:
    me, readings = viewer.member, [reading, *nearby]
    focus = FocusPaper.objects.select_related("paper")
    prefetch_related_objects(readings, Prefetch("focus", focus))

    can_act = me is not None and not viewer.group.archived_at
    own = standings([r for r in readings if r.is_announced], [me]) if me and can_act else []
    # A leader's next step is the summary, whatever else they may choose to write.
    open_steps = [each for each in own if each.is_worth_doing and each.reading.leader != me]
    open_steps.sort(key=lambda each: (not each.is_owed, each.due))
    here = [each for each in own if each.reading == reading]

    posts = Post.objects.visible_to(viewer).filter(reading=reading).order_by("published_at", "pk")
    cards = [card._replace(is_on_its_reading=True) for card in read_cards(posts, viewer)]
    if me and can_act and reading.is_coming:
        cards = _with_marks(cards, me)
    by_kind = defaultdict(list)
    for card in cards:
        by_kind[card.kind].append(card)

    first_steps: dict[Reading, Standing] = {}
    for each in open_steps:
        first_steps.setdefault(each.reading, each)
    next_step, *other_steps = first_steps.values() or [None]
    is_mine_to_run = can_act and reading.is_run_by(me)
    return {
        "reading": reading,
        "can_act": can_act,
        "is_mine_to_run": is_mine_to_run,
        "can_take": can_act and reading.may_be_taken_by(me),
        "timeline": timeline(reading, here),
        "next_step": next_step,
        "other_steps": other_steps,
        "is_claiming": next_step and next_step in here and next_step.step == Step.CLAIM,
        "is_away": reading.is_coming and any(each.is_absent for each in here),
        "is_done": reading.is_coming and any(each.done_at for each in here),
        "takes_claims": can_act and takes_claims(reading),
        "takes_reflections": (
            can_act
            and reading.is_announced
            and not reading.is_coming
            and Step.REFLECTION in reading.steps
        ),
        "is_summary_due": (
            is_mine_to_run
            and (reading.leader == me or not reading.leader)
            and reading.is_announced
            and reading.is_coming
            and Step.COMMENTARY in reading.steps
            and not by_kind[Kind.SUMMARY]
        ),
        "is_held_back": (
            viewer.group.post_first
            and not viewer.is_admin
            and awaiting_commentary(viewer).filter(pk=reading.pk).exists()
        ),
        "related": related_papers(reading, cards, viewer),
        "cards": {kind.value: render_cards(by_kind[kind], viewer) for kind in Kind},
    }


def _with_marks(cards: list[Card], me: Member) -> list[Card]:
    markers = defaultdict(list)
    marks = Mark.objects.filter(post__in=[card.pk for card in cards], member__removed_at=None)
    for post_id, member_id in marks.values_list("post", "member"):
        markers[post_id].append(member_id)
    return [
        card._replace(marks=(len(markers[card.pk]), me.pk in markers[card.pk]))
        if card.kind == Kind.COMMENTARY
        else card
        for card in cards
    ]
