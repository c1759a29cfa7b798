"""Static files, named by their content and compressed ahead of time."""

import hashlib
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# django-ninja's API viewers are large, and no page uses them.
LEFT_OUT = ["ninja"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    patterns = (("*.css", (r"""(?P<matched>url\(['"]?\s*(?P<url>.*?)["']?\))""",)),)

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        # Every page asks for the same few.
        self.url = cache(super().url)


def collect_if_changed() -> None:
    """Comparing sizes and dates takes milliseconds, where collecting takes about a second."""
    sources = sorted(
        (name, storage.size(name), storage.get_modified_time(name).timestamp())
        for finder in finders.get_finders()
        for name, storage in finder.list(LEFT_OUT)
    )
    fingerprint = hashlib.sha256(repr(sources).encode()).hexdigest()
    marker = Path(settings.STATIC_ROOT, f".{fingerprint}")
    if not marker.exists():
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=LEFT_OUT)
        for stale in marker.parent.glob(".*"):
            stale.unlink()
        marker.touch()
