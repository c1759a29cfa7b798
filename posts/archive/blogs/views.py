from contextlib import suppress

from django.contrib import messages
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from posts.models import Post
from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import admin_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of

from ..models import BlogImport
from . import actions, announcements, linking
from .forms import LinkForm, ReadingForm, UploadForm
from .sources.entries import SeveralBlogsError

RUNS_SHOWN = 10
AUTHORS_PER_PAGE = 20


@admin_page
def upload(request: HttpRequest, admin: Member) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_on(form):
            try:
                return redirect(actions.preview_blog(actor=admin, **form.cleaned_data))
            except SeveralBlogsError as refusal:
                form.ask_which_blog(refusal.names)
                raise
    context = {
        "form": form,
        "runs": admin.group.blog_imports.order_by("-pk")[:RUNS_SHOWN],
        "has_authors": linking.unlinked_authors(admin.group).exists(),
    }
    return render(request, "archive/upload.html", context)


@admin_page
def import_run(request: HttpRequest, admin: Member, pk: int) -> HttpResponse:
    run = BlogImport.objects.filter(pk=pk).first()
    if run is None and request.method == "POST":
        return _discarded(request, admin)
    if run is None or run.group_id != admin.group_id:
        raise Http404
    if request.method != "POST":
        return render(request, "archive/run.html", {"run": run, "report": run.report})
    with refusals_as_messages(request):
        if "cancel" in request.POST:
            actions.cancel_import(actor=admin, run=run)
            return _discarded(request, admin)
        actions.confirm_import(actor=admin, run=run, public="public" in request.POST)
    return redirect(run)


def _discarded(request: HttpRequest, admin: Member) -> HttpResponse:
    messages.success(request, _("The file is discarded, and nothing of it was imported."))
    return redirect("archive:import", admin.group.slug)


@admin_page
def authors(request: HttpRequest, admin: Member) -> HttpResponse:
    # Those who wrote posts come before those who only commented.
    unlinked = linking.unlinked_authors(admin.group).order_by(
        F("removed_at").asc(nulls_first=True), "name", "pk"
    )
    page = page_of(request, unlinked, AUTHORS_PER_PAGE)
    if request.method != "POST":
        form = LinkForm(None, group=admin.group, authors=page)
        return render(request, "archive/authors.html", {"form": form, "page": page})
    # The list has moved up if anyone was linked since, so the form says whom it is about.
    sent = unlinked.filter(pk__in=LinkForm.authors_in(request.POST)[:AUTHORS_PER_PAGE])
    form = LinkForm(request.POST, group=admin.group, authors=sent)
    if form.is_valid():
        with refusals_on(form):
            for author, member in form.links():
                with suppress(linking.LinkedAlreadyError):
                    linking.link_author(actor=admin, author=author, member=member)
            _report_links(request, form)
            return redirect("archive:import_authors", admin.group.slug)
    return render(request, "archive/authors.html", {"form": form, "page": page})


def _report_links(request: HttpRequest, form: LinkForm) -> None:
    overtaken = form.linked_otherwise()
    for author in overtaken:
        text = _("%(name)s was linked to %(member)s since you opened the page.")
        messages.warning(request, text % {"name": author.name, "member": author.member})
    if count := len(form.choices_sent()) - len(overtaken):
        done = ngettext("Linked %(count)s author.", "Linked %(count)s authors.", count)
        messages.success(request, done % {"count": count})
    elif not overtaken:
        messages.info(request, _("Choose a member for each author whom you want to link."))


@admin_page
def make_reading(request: HttpRequest, admin: Member, pk: int) -> HttpResponse:
    viewer = Viewer.of(admin)
    post = get_object_or_404(Post.objects.visible_to(viewer).exclude(import_key=""), pk=pk)
    with timezone.override(admin.group.zone):
        form = ReadingForm(request.POST or None, announcement=post, viewer=viewer)
        if not post.reading and form.is_valid():
            with refusals_on(form):
                announcements.make_reading(
                    actor=admin,
                    announcement=post,
                    paper=form.cleaned_data["paper"],
                    meets_at=form.cleaned_data["meets_at"],
                    kinds=form.kinds(),
                )
        if form.is_bound:
            post.refresh_from_db()  # By this click, or by another at the same moment.
        if post.reading:
            messages.success(request, _("“%s” belongs to this reading.") % post)
            return redirect(post.reading)
        return render(request, "archive/make_reading.html", {"form": form, "post": post})
