from collections.abc import Iterable
from typing import TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest

Row = TypeVar("Row", bound=Model)


def get_unless_deleted(rows: QuerySet[Row], **lookup: object) -> Row | None:
    """As `get_object_or_404`, but None for a row that is gone, as it is on a second click."""
    row = rows.filter(**lookup).first()
    if row is None and rows.model._base_manager.filter(**lookup).exists():
        raise Http404
    return row


def report(request: HttpRequest, success: str, warnings: Iterable[str]) -> None:
    messages.success(request, success)
    for warning in warnings:
        messages.warning(request, warning)
