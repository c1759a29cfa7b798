from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member

from ..actions.drafts import discard_draft
from ..sheets import Place, Sheet


@member_page
@require_POST
def discard(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = get_object_or_404(member.drafts, pk=pk)
    # A page of drafts can be stale too, so it names the text that it showed.
    discard_draft(sheet=Sheet(Place.of(draft), stamp=request.POST.get("stamp", "")))
    return redirect("posts:mine", member.group.slug)
