import shutil
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection

from readinggroup.hosting import reserve
from readinggroup.hosting.management.commands.serve import greeting


def test_the_reserve_is_given_up_only_while_the_disk_is_full(settings, tmp_path, monkeypatch):
    def held_with(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=free))
        reserve.hold_or_spend()
        return sum(file.stat().st_size for file in tmp_path.iterdir())

    settings.DATA_DIR, size = tmp_path, reserve.RESERVE_BYTES
    assert [held_with(free) for free in (9 * size, size, 0, size, 9 * size)] == [
        size,
        size,
        0,
        0,
        size,
    ]


@pytest.mark.django_db
def test_a_site_that_cannot_save_its_set_up_link_starts_and_says_why():
    def full(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(full):
        assert "Nothing can be saved (database or disk is full)" in greeting()
