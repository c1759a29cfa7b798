import time

from django.apps import apps
from django.db.models import F

from readinggroup.groups.content import Content
from readinggroup.markup import RENDERER_VERSION

from ..models.writing import Writing

RENDERING_SECONDS = 120


def render_again() -> None:
    """Rebuild HTML that an older renderer made, newest first. The next run takes up the rest."""
    deadline = time.monotonic() + RENDERING_SECONDS
    for model in apps.get_models():
        if not issubclass(model, Content):
            continue
        outdated = model._default_manager.filter(renderer_version__lt=RENDERER_VERSION)
        raised = {"version": F("version") + 1} if issubclass(model, Writing) else {}
        while rows := list(outdated.order_by("-renderer_version", "-pk")[:100]):
            for row in rows:
                if time.monotonic() > deadline:
                    return
                row.set_text(row.text)
                # An edit made meanwhile has been rendered already, and so does not match.
                outdated.filter(pk=row.pk).update(
                    html=row.html, renderer_version=RENDERER_VERSION, **raised
                )
