"""Decorators for the views under /g/SLUG/, which say who may open each."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute

from .models import Member, Privacy
from .viewer import Viewer

View = Callable[..., HttpResponseBase]
ViewerView = Callable[Concatenate[HttpRequest, Viewer, ...], HttpResponseBase]
MemberView = Callable[Concatenate[HttpRequest, Member, ...], HttpResponseBase]


def group_page(view: ViewerView) -> View:
    """Open to members, and to anyone if the group is not private. The view gets a Viewer."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        try:
            viewer = Viewer.find(request.user, slug=slug)
            request.viewer = viewer  # type: ignore[attr-defined]
            with timezone.override(viewer.zone):
                response = view(request, viewer, **kwargs)
        except (Http404, PermissionDenied):
            if request.user.is_authenticated:
                raise
            return redirect_to_login(_way_back(request))
        if viewer.member:
            # The back button on a shared computer must not show a page after signing out.
            response.setdefault("Cache-Control", "private, no-store")
        if viewer.group.privacy == Privacy.PRIVATE:
            response["X-Robots-Tag"] = "noindex"
        return response

    return guarded


def _way_back(request: HttpRequest) -> str:
    """A button's own address may be no page, so it leads back to the page that it was on."""
    referer = request.headers.get("Referer", "")
    if request.method == "POST" and referer.startswith(absolute("/")):
        return referer.removeprefix(absolute(""))
    return request.get_full_path()


def member_page(view: MemberView) -> View:
    """Open to members. The view gets the Member."""

    @group_page
    @wraps(view)
    def guarded(request: HttpRequest, viewer: Viewer, /, **kwargs: Any) -> HttpResponseBase:
        if viewer.member is None:
            raise Http404
        return view(request, viewer.member, **kwargs)

    return guarded


def admin_page(view: MemberView) -> View:
    """Open to the group's admins. The view gets the Member."""

    @member_page
    @wraps(view)
    def guarded(request: HttpRequest, member: Member, /, **kwargs: Any) -> HttpResponseBase:
        if not member.is_admin:
            raise PermissionDenied(_("Only an admin of the group can open this page."))
        return view(request, member, **kwargs)

    return guarded


def viewer_context(request: HttpRequest) -> dict[str, object]:
    """Gives templates `viewer`, `group`, `me` and `misses_mail` on a group's pages."""
    viewer: Viewer | None = getattr(request, "viewer", None)
    if viewer is None:
        return {}
    me = viewer.member
    misses_mail = settings.MAIL_IS_SET_UP and me and me.user and not me.user.email
    return {"viewer": viewer, "group": viewer.group, "me": me, "misses_mail": bool(misses_mail)}
