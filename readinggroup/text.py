"""What typed text may hold, whichever form, file or API call it came by."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# PostgreSQL takes no NUL, even in a query, and UTF-8 has no lone surrogate.
UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def checked_text(field: str, text: str, limit: int) -> str:
    """The text with plain line ends, or else a refusal that names the field."""
    text = text.replace("\r\n", "\n")
    if len(text) > limit:
        message = _("This has %(length)s characters and the limit is %(limit)s. Please shorten it.")
        message %= {"length": f"{len(text):,}", "limit": f"{limit:,}"}
    elif UNSTORABLE.search(text):
        message = _(
            "This has an invisible character that cannot be stored. Paste it as plain text."
        )
    else:
        return text
    raise ValidationError({field: message})


def storable(text: str) -> str:
    """For text that is never refused, such as a draft or the words of a search."""
    return UNSTORABLE.sub("", text)
