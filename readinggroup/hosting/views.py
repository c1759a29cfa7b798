from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from readinggroup import __version__
from readinggroup.accounts.sessions import signed_in_user
from readinggroup.outbox.models import Message, Status
from readinggroup.paging import page_of

from . import actions, checks, health

MESSAGES_PER_PAGE = 50


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        stopped = health.stoppages()
    except DatabaseError:
        return JsonResponse({"status": "failing", "database": "down"}, status=503)
    report = {"database": "ok"} | {name: "stopped" if stopped[name] else "ok" for name in stopped}
    if not settings.MAIL_IS_SET_UP:
        report["mail"] = "not set up"
    failing = any(stopped.values())
    # A load balancer should keep a web process that can serve pages, whatever became of the mail.
    status = 503 if failing and request.GET.get("only") != "web" else 200
    return JsonResponse({"status": "failing" if failing else "ok"} | report, status=status)


@require_safe
@login_required
@never_cache
def site(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    actions.require_site_admin(user)
    outbox = Message.objects.order_by("-pk")
    status = request.GET.get("status", "")
    if status in Status.values:
        outbox = outbox.filter(status=status)
    with timezone.override(user.time_zone or None):
        context = {
            "findings": checks.checklist(),
            "settings_file": settings.SETTINGS_FILE,
            "version": __version__,
            "page": page_of(request, outbox, MESSAGES_PER_PAGE),
            "status": status,
            "filters": [("", _("All")), *((s, s.label) for s in (Status.WAITING, Status.FAILED))],
        }
        return render(request, "hosting/site.html", context)


@require_POST
@login_required
def test_mail(request: HttpRequest) -> HttpResponse:
    message = actions.send_test_mail(actor=signed_in_user(request))
    facts = {"to": message.to, "reason": message.error or message.get_status_display()}
    if message.status == Status.SENT:
        text = _("The mail server took a mail for %(to)s. If it does not arrive, look in spam.")
        messages.success(request, text % facts)
    elif not message.error and not message.finished_at:
        # An earlier click, or a worker, is sending it at this moment.
        text = _("The mail to %(to)s is being sent. The outbox below will show how that went.")
        messages.info(request, text % facts)
    else:
        messages.error(request, _("The mail to %(to)s did not go. %(reason)s") % facts)
    return redirect("hosting:site")
