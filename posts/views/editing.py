"""What every editor page does, so that no outcome of a request loses its text."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import MemberView, View, member_page
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member, MemberQuerySet
from readinggroup.groups.prepared import prepared

from ..actions.checks import StaleTextError
from ..actions.drafts import finish_draft, save_draft
from ..actions.files import upload_file
from ..forms import TextForm
from ..mentions import preview_for
from ..models import Comment, Post
from ..rebasing import is_widened, rebased
from ..rivals import Rival, draft_to_resume, newer_text, published_twin
from ..sheets import Place, Sheet, drafts_in

Form = TypeVar("Form", bound=TextForm)


def editor_page(view: MemberView) -> View:
    """A member's page whose text becomes a draft when the request cannot go through.

    The login may have ended, someone else may have signed in, the CSRF token may have changed,
    or the post may be gone. The form's seal, which no other site can know, says whose text it
    is. It lets the sender do nothing but keep that text where only its author can read it.
    """
    protected = csrf_protect(member_page(require_http_methods(["GET", "HEAD", "POST"])(view)))

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        sheet = Sheet.unsealed(request.POST) if "seal" in request.POST else None
        if sheet is None or not (authors := _members(slug, sheet.place.author_id)):
            return protected(request, slug, **kwargs)
        [author] = authors
        destination = request.path
        if author.user_id == request.user.pk:
            try:
                response = protected(request, slug, **kwargs)
            except (Http404, PermissionDenied):
                destination = reverse("posts:mine", args=[slug])
            else:
                if response.status_code != 403:
                    return response
        with refusals_as_messages(request):
            saved = save_draft(actor=author, sheet=sheet)
            messages.warning(request, _("That was not sent, but the text is kept as a draft."))
            if draft := author.drafts.filter(stamp=saved.stamp).first():
                destination += f"?draft={draft.pk}"
        return redirect(destination)

    return guarded


@prepared
def _members(slug: str, pk: int) -> MemberQuerySet:
    return Member.objects.current().filter(group__slug=slug, pk=pk).exclude(user=None)


def edit(
    request: HttpRequest,
    member: Member,
    place: Place,
    *,
    make_form: Callable[..., Form],
    send: Callable[[Form, str], Post | Comment],
    template: str,
    context: Mapping[str, object],
    initial: Mapping[str, str] | None = None,
    stored: Post | Comment | None = None,
) -> HttpResponse:
    """Show an editor or handle its form. `send(form, form_key)` publishes or saves."""
    initial = initial or {}
    if request.method != "POST":
        shown = opened(place, initial, asked=request.GET.get("draft", ""))
        form = make_form(initial=shown["sheet"].values)
        return render(request, template, {**context, **shown, "form": form})

    sealed = Sheet.unsealed(request.POST)
    sent = sealed if sealed and sealed.place == place else Sheet(place).filled(request.POST)
    sheet = rebased(sent, initial)
    wish, twin = request.POST.get("do", "send"), published_twin(sheet)
    rival, form_key = None if twin else newer_text(sheet), (twin or sheet).form_key
    form = make_form(sheet.values)
    if is_widened(sent, sheet):
        sheet = sheet.with_values(audience=Audience.GROUP)
        question = _(
            "This post was made public after you opened it here, so nothing is saved yet. "
            "Check who will see it, then save again."
        )
        form.add_error(None, question)
    for file in request.FILES.getlist("files"):
        with refusals_on(form):
            link = upload_file(actor=member, file=file).markdown
            sheet = sheet.with_values(text=f"{sheet.text}\n\n{link}".lstrip("\n"))
    if form.is_valid() and wish == "send" and rival is None:
        form.cleaned_data["text"] = sheet.text
        with refusals_on(form):
            try:
                writing = send(form, form_key)
            except StaleTextError:
                assert stored is not None
                stored.refresh_from_db()
                rival, sheet = Rival(stored.text), sheet.with_values(base=stored.fingerprint)
            else:
                if twin is None:
                    finish_draft(sheet=sheet)
                    return redirect(_landing(writing, is_new=stored is None))
    with refusals_on(form):
        sheet = save_draft(actor=member, sheet=sheet)
    sheet = replace(sheet, opened=time.time())
    shown = {"sheet": sheet, "form": form, "rival": rival, "twin": twin}
    preview = preview_for(member, sheet.text, place) if wish == "preview" else {}
    status = 409 if rival or twin else 200
    return render(request, template, {**context, **shown, **preview}, status=status)


def _landing(writing: Post | Comment, *, is_new: bool) -> str:
    """A new comment that answers none is among the latest, so the whole thread is not needed."""
    if isinstance(writing, Comment) and is_new and not writing.parent_id:
        return f"{writing.on.get_absolute_url()}#comment-{writing.pk}"
    return writing.get_absolute_url()


def opened(place: Place, initial: Mapping[str, str], asked: str = "") -> dict[str, Any]:
    """What an editor opens with. `asked` is a draft's id, or "none" to start afresh."""
    drafts = drafts_in(place)
    draft = next((each for each in drafts if str(each.pk) == asked), None)
    if draft is None and asked != "none":
        draft = draft_to_resume(place, drafts)
    sheet = Sheet.resumed(place, initial, draft)
    others = [each for each in drafts if each != draft]
    return {"sheet": rebased(sheet, initial), "draft": draft, "other_drafts": others}
