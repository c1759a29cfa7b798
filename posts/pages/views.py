from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from readinggroup.groups.access import group_page
from readinggroup.groups.viewer import Viewer


@group_page
def this_week(request: HttpRequest, viewer: Viewer, pk: int = 0) -> HttpResponse:
    return render(request, "base.html")


stream = post = reading = person = this_week
