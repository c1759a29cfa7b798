"""Saving only what was touched, and showing an action's refusal on the page that called it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest


class TouchedFieldsMixin(BaseForm):
    """The page also sends the values that it began with, so that an old tab undoes nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    @property
    def touched_data(self) -> dict[str, Any]:
        """The part of `cleaned_data` to save. A script sends no first values, and means it all."""
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name in self.changed_data or self[name].html_initial_name not in self.data
        }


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
