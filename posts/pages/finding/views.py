from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from readinggroup.groups.access import group_page
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import page_number

from . import results
from .forms import FilterForm


@group_page
@require_safe
def search(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    text = request.GET.get("q", "").strip()[: results.MAX_QUERY_LENGTH]
    # The filters list every author, which is too slow to do for a search that uses none.
    form, filters = None, {}
    if request.GET.keys() & FilterForm.base_fields:
        form = FilterForm(viewer, request.GET)
        form.is_valid()
        filters = form.cleaned_data
    page = results.search(viewer, text, **filters, page=page_number(request))
    response = render(request, "finding/search.html", {"q": text, "form": form, "page": page})
    response["X-Robots-Tag"] = "noindex"
    return response
