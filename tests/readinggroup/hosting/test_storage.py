import os

from django.core.files.base import ContentFile
from django.utils.module_loading import import_string

from readinggroup.settings import STORAGES


def test_a_saved_file_and_the_folders_that_lead_to_it_are_synced(tmp_path, monkeypatch):
    storage = import_string(STORAGES["default"]["BACKEND"])(location=tmp_path / "files")
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor)))
    storage.save("lab/slides.pdf", ContentFile(b"Slides"))
    paths = ["files/lab/slides.pdf", "files/lab", "files", "."]
    assert [each.st_ino for each in synced] == [(tmp_path / path).stat().st_ino for path in paths]
    assert synced[0].st_size == len(b"Slides")
