from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from posts.fingerprints import fingerprint
from posts.models import Kind, Post
from posts.views.posts import post_unless_deleted
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import group_page, member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from . import actions, agenda, editor, published
from .draft import Draft, PartGoneError, fingerprint_of, sources
from .forms import PartForm, sealed
from .models import Section
from .week import Week
from .wording import orphans_in, without


@member_page
@require_safe
def edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = Draft(_reading(member, pk), member)
    return render(request, "summary/draft.html", editor.context(draft))


@member_page
def reword(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    reading = _reading(member, pk)
    form = PartForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            try:
                actions.reword_part(actor=member, reading=reading, key=key, **form.cleaned_data)
            except PartGoneError:
                if form.cleaned_data["text"]:
                    return render(request, "summary/gone.html", {"reading": reading, "form": form})
            return _back_to(reading, key)
    draft = Draft(reading, member)
    part = draft.part(key)
    drafted, orphans = draft.drafted_text(part), orphans_in(part.text, part.quotes, sources(part))
    form.initial["text"] = without(part.text, orphans) or drafted
    form.initial["opened_with"] = sealed(sources(part))
    form.fields["text"].widget.attrs |= {
        "data-keep": f"summary-{member.pk}-{pk}-{key}",
        "data-saved": fingerprint(part.text or drafted),
    }
    quoted = [quote.post_id for quote in sources(part) if part.section != Section.OVERVIEW]
    posts = Post.objects.visible_to(draft.viewer).filter(pk__in=quoted).select_related("author")
    context = {"reading": reading, "form": form, "row": editor.row(draft, part), "posts": posts}
    return render(request, "summary/part.html", context | {"seen": fingerprint_of(part)})


@member_page
@require_POST
def arrange(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    reading = _reading(member, pk)
    # One form serves every part's buttons, so what a button adds is in its address.
    seen = request.GET.get("seen", request.POST.get("seen"))
    with refusals_as_messages(request):
        try:
            match request.POST.get("do"):
                case "up" | "down" as way:
                    by, past = -1 if way == "up" else 1, request.GET.get("past", "")
                    actions.move_part(actor=member, reading=reading, key=key, by=by, past=past)
                case "drop" | "keep" as fate:
                    is_dropped = fate == "drop"
                    actions.drop_part(actor=member, reading=reading, key=key, is_dropped=is_dropped)
                case "acknowledge":
                    actions.keep_wording(actor=member, reading=reading, key=key, seen=seen)
                case "restore":
                    actions.restore_part(actor=member, reading=reading, key=key, seen=seen)
                case _:
                    raise BadRequest
            return _back_to(reading, key)
        except PartGoneError:
            messages.info(request, _("That part is no longer in the draft."))
    return _back_to(reading)


@member_page
@require_POST
def publish(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = _reading(member, pk)
    with refusals_as_messages(request):
        post = actions.publish_summary(
            actor=member,
            reading=reading,
            name_awaited="name_awaited" in request.POST,
            keep_to_group="keep_to_group" in request.POST,
            seen=request.POST.get("seen"),
        )
        messages.success(request, _("The summary is published."))
        return redirect(post)
    return _back_to(reading)


@group_page
@require_safe
def markdown(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    summaries = Post.objects.visible_to(viewer).filter(reading=pk, kind=Kind.SUMMARY)
    post = get_object_or_404(summaries.order_by("-pk")[:1])
    published.fill_in_summaries([post], viewer)
    return render(request, "summary/markdown.html", {"post": post})


@member_page
@require_safe
def show_agenda(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    week = Week(_reading(member, pk), Viewer.of(member))
    context = {"reading": week.reading, "week": week, "topics": agenda.topics(week)}
    return render(request, "summary/agenda.html", context)


@member_page
@require_POST
def mark(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if (post := post_unless_deleted(request, member, pk)) is None:
        return redirect(member.group)
    with refusals_as_messages(request):
        actions.mark_post(actor=member, post=post, is_marked="unmark" not in request.POST)
    return redirect(f"{(post.reading or post).get_absolute_url()}#post-{post.pk}")


def _reading(member: Member, pk: int) -> Reading:
    return get_object_or_404(Reading.objects.visible_to(Viewer.of(member)).with_papers(), pk=pk)


def _back_to(reading: Reading, key: str | None = None) -> HttpResponse:
    """To a part, or else to the top of the page, where a refusal is shown."""
    return redirect(reverse("summary:edit", args=[reading.group.slug, reading.pk], fragment=key))
