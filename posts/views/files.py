from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from readinggroup.forms import refusals_as_messages
from readinggroup.groups.access import group_page, member_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from ..actions.files import detach_file, upload_file
from ..models import Attachment


@group_page
@require_safe
def file(request: HttpRequest, viewer: Viewer, key: str) -> FileResponse:
    attachment = get_object_or_404(Attachment.objects.visible_to(viewer), key=key)
    try:
        content = attachment.file.open()
    except FileNotFoundError:
        raise Http404 from None
    response = FileResponse(
        content,
        as_attachment=not attachment.is_figure,
        filename=attachment.name,
        content_type=attachment.content_type,
    )
    # Whatever a file holds, it cannot run as a page of this site.
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response["Cache-Control"] = "private, no-store"
    # Keeps the middleware from compressing what is compressed already.
    response["Content-Encoding"] = "identity"
    return response


@member_page
@require_POST
def attach_to_reading(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    reading = get_object_or_404(Reading.objects.visible_to(Viewer.of(member)), pk=pk)
    if "files" not in request.FILES:
        messages.error(request, _("Choose a file first."))
    for upload in request.FILES.getlist("files"):
        with refusals_as_messages(request):
            is_public = "is_public" in request.POST
            upload_file(actor=member, file=upload, reading=reading, is_public=is_public)
    return redirect(reading)


@member_page
@require_POST
def detach(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    attachments = Attachment.objects.visible_to(Viewer.of(member)).exclude(reading=None)
    attachment = get_object_or_404(attachments, key=key)
    detach_file(actor=member, attachment=attachment)
    messages.success(request, _("%(name)s is deleted.") % {"name": attachment})
    return redirect("pages:reading", member.group.slug, attachment.reading_id)
