import shutil
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection

from readinggroup.hosting import reserve
from readinggroup.hosting.management.commands.serve import greeting


@pytest.mark.django_db
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite needs the reserve.")
def test_the_reserve_is_spent_only_while_the_disk_is_full(settings, tmp_path, monkeypatch):
    def slices_spent(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=free))
        reserve.open_database()
        return (reserve.RESERVE_BYTES - (tmp_path / "reserve").stat().st_size) / reserve.SLICE_BYTES

    settings.DATA_DIR, little, plenty = tmp_path, 10**6, 10**9
    assert [slices_spent(free) for free in (plenty, little, 0, 0, little, plenty)] == [
        0,
        0,
        1,
        2,
        2,
        0,
    ]


@pytest.mark.django_db
def test_a_site_that_cannot_save_its_set_up_link_starts_and_says_why():
    def full(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(full):
        assert "Nothing can be saved (database or disk is full)" in greeting()
