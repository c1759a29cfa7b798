"""Showing an action's refusal on the page that called it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Turn a refusal into errors on the form, so that the view can show it again as typed."""
    try:
        yield
    except ValidationError as refusal:
        by_field = (
            refusal.message_dict if hasattr(refusal, "error_dict") else {"": refusal.messages}
        )
        for field, errors in by_field.items():
            for error in errors:
                form.add_error(field if field in form.fields else None, error)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """Turn a refusal into a message on the next page, for buttons with nothing typed."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
