"""Where uploads are kept, on a site without a bucket."""

import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is on the disk before a row can name it, so a power cut loses no accepted upload."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        name = super().save(name, content, max_length)
        # A name is kept by its folder, and each folder, the storage's own too, may be new.
        for part in (Path(name), *Path(name).parents, Path("..")):
            _sync(Path(self.location, part))
        return name


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
