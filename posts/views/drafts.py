from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from readinggroup.forms import refusals_as_messages
from readinggroup.groups.access import member_page
from readinggroup.groups.models import Member
from readinggroup.shortcuts import get_unless_deleted

from ..actions.drafts import discard_draft
from ..sheets import as_sent


@member_page
@require_POST
def discard(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if draft := get_unless_deleted(member.drafts.all(), pk=pk):
        with refusals_as_messages(request):
            discard_draft(actor=member, draft=draft, stamp=as_sent(request.POST.get("stamp", "")))
    return redirect("posts:mine", member.group.slug)
