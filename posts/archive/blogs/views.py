from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import ngettext

from readinggroup.forms import refusals_as_messages, refusals_on
from readinggroup.groups.access import admin_page
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_of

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
    run = get_object_or_404(admin.group.blog_imports, pk=pk)
    if request.method != "POST":
        return render(request, "archive/run.html", {"run": run, "report": run.report})
    if "cancel" in request.POST:
        actions.cancel_import(actor=admin, run=run)
        return redirect("archive:import", admin.group.slug)
    with refusals_as_messages(request):
        actions.confirm_import(actor=admin, run=run, public="public" in request.POST)
    return redirect(run)


@admin_page
def authors(request: HttpRequest, admin: Member) -> HttpResponse:
    # Those who wrote posts come before those who only commented.
    unlinked = linking.unlinked_authors(admin.group).order_by(
        F("removed_at").asc(nulls_first=True), "name", "pk"
    )
    page = page_of(request, unlinked, AUTHORS_PER_PAGE)
    form = LinkForm(request.POST or None, group=admin.group, authors=page)
    if form.is_valid():
        with refusals_on(form):
            links = list(form.links())
            for author, member in links:
                linking.link_author(actor=admin, author=author, member=member)
            done = ngettext("Linked %(count)s author.", "Linked %(count)s authors.", len(links))
            messages.success(request, done % {"count": len(links)})
            return redirect("archive:import_authors", admin.group.slug)
    return render(request, "archive/authors.html", {"form": form, "page": page})


@admin_page
def make_reading(request: HttpRequest, admin: Member, pk: int) -> HttpResponse:
    viewer = Viewer.of(admin)
    post = get_object_or_404(announcements.loose_posts(viewer), pk=pk)
    with timezone.override(admin.group.zone):
        form = ReadingForm(request.POST or None, announcement=post, viewer=viewer)
        if form.is_valid():
            with refusals_on(form):
                reading = announcements.make_reading(
                    actor=admin,
                    announcement=post,
                    paper=form.cleaned_data["paper"],
                    meets_at=form.cleaned_data["meets_at"],
                    kinds=form.kinds(),
                )
                return redirect(reading)
        return render(request, "archive/make_reading.html", {"form": form, "post": post})
