import os
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from readinggroup.hosting.backups import automatic
from tests import cast
from tests.site import MANAGE, new_site, wait_for

FILL = """
from datetime import timedelta
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from readinggroup.hosting.mails import trial
from readinggroup.outbox.actions import queue
from tests import cast
member = cast.make_member(cast.make_group(), "Zoë Öztürk")
cast.make_comment(member, cast.make_post(member, "Of $k^3$ 猫."))
cast.make_post(member, "A draft.", published_at=None)
cast.make_post(member, "Gone.").delete()
cast.make_reading(member.group, days=0.1, leader=cast.make_member(member.group, "Lee Leader"))
default_storage.save("figures/1/plot.png", ContentFile(b"pixels"))
queue(key="old", to="zoe@example.org", composer=trial,
      expires_at=timezone.now() + timedelta(days=1))
"""
DESCRIBE = """
from django.conf import settings
from django.core.files.storage import default_storage
for model in User, Group, Member, Reading, Paper, Comment:
    print(list(model.objects.order_by("pk").values_list()))
print(list(Post.objects.exclude(kind="summary").order_by("pk").values_list()))
print(default_storage.open("figures/1/plot.png").read(), settings.SECRET_KEY)
"""
WRITE_IN_PAIRS = """
from django.db import transaction
from tests import cast
group = cast.make_group()
while True:
    with transaction.atomic():
        number = User.objects.count()
        cast.make_member(group, f"m{number}")
    print(flush=True)
"""
needs_postgres = pytest.mark.skipif(
    "TEST_DATABASE_URL" not in os.environ, reason="This needs TEST_DATABASE_URL."
)
needs_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="This is SQLite's alone.")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A site on SQLite, with its `backup` and a `description` of what it held."""
    with new_site(tmp_path_factory.mktemp("original"), DATABASE_URL="") as site:
        site.description = site.shell(FILL + DESCRIBE)
        site.backup = site.folder / "backup.zip"
        site.run("backup", site.backup)
        yield site


@pytest.mark.site
def test_a_site_comes_back_whole_and_sends_no_old_mail(original, tmp_path):
    assert original.backup.stat().st_mode & 0o077 == 0
    with new_site(tmp_path) as site:
        survivor = site.data_dir / "files/survivor.pdf"
        survivor.parent.mkdir(parents=True)
        survivor.touch()
        site.run("restore", original.backup)
        assert survivor.exists()
        assert site.shell(DESCRIBE) == original.description
        carry_on = """
from posts.progress.tasks import remind_due
from readinggroup.outbox.tasks import deliver_due
from tests import cast
remind_due()
deliver_due()
print(cast.make_post(Member.objects.first()).pk)
"""
        assert int(site.shell(carry_on)) > 3
        assert site.mail == []


@pytest.mark.site
@needs_postgres
def test_a_site_moves_to_postgres_and_back(original, tmp_path):
    with new_site(tmp_path / "a") as there, new_site(tmp_path / "b", DATABASE_URL="") as back:
        there.run("restore", original.backup)
        there.run("backup", tmp_path / "postgres.zip")
        assert "--replace" in there.run("restore", original.backup, check=False).stderr
        there.run("restore", original.backup, "--replace")
        back.run("restore", tmp_path / "postgres.zip")
        assert there.shell(DESCRIBE) == back.shell(DESCRIBE) == original.description


@pytest.mark.site
def test_a_site_is_overwritten_only_when_asked_and_is_kept_first(original):
    original.shell("Comment.objects.all().delete(); Post.objects.all().delete()")
    (original.data_dir / "files/newer.txt").write_text("Since the backup.")
    assert "add --replace" in original.run("restore", original.backup, check=False).stderr

    original.run("restore", original.backup, "--replace")
    assert original.shell(DESCRIBE) == original.description
    assert not (original.data_dir / "files/newer.txt").exists()
    [kept] = original.data_dir.glob("backups/before-restore-*.zip")
    assert "files/newer.txt" in zipfile.ZipFile(kept).namelist()


@pytest.mark.site
def test_a_damaged_database_is_set_aside_and_replaced(original):
    for file in original.data_dir.glob("readinggroup.sqlite3*"):
        file.write_bytes(b"not a database" * 999)
    assert "damaged-" in original.run("restore", original.backup, "--replace").stdout
    assert original.shell(DESCRIBE) == original.description


@pytest.mark.site
def test_a_damaged_backup_changes_nothing(original, tmp_path):
    whole = original.backup.read_bytes()
    for content in whole[:-200], whole.replace(b"pixels", b"pixies"):
        (tmp_path / "bad.zip").write_bytes(content)
        result = original.run("restore", tmp_path / "bad.zip", "--replace", check=False)
        [line] = result.stderr.splitlines()
        assert "bad.zip is" in line
    assert (original.data_dir / "files/figures/1/plot.png").read_bytes() == b"pixels"


@pytest.mark.site
def test_backup_overwrites_nothing_but_a_backup(original):
    result = original.run("backup", original.data_dir / "secret", check=False)
    assert "is not a backup" in result.stderr


@pytest.mark.site
def test_a_site_is_backed_up_before_it_is_migrated(original):
    original.run("migrate", "hosting", "zero")
    original.run("prepare")
    assert len(list(original.data_dir.glob("backups/before-migration-*.zip"))) == 2


@pytest.mark.site
def test_a_backup_taken_under_writing_is_of_one_instant(tmp_path):
    with new_site(tmp_path / "busy") as busy, new_site(tmp_path / "copy") as copy:
        progress = tmp_path / "progress"
        with progress.open("w") as output:
            command = [sys.executable, MANAGE, "shell", "-v0", "-c", WRITE_IN_PAIRS]
            writer = subprocess.Popen(command, env=busy.environment, stdout=output)
        try:
            acknowledged = len(wait_for(progress.read_text))
            busy.run("backup", tmp_path / "busy.zip")
            assert writer.poll() is None
        finally:
            writer.kill()
            writer.wait()
        copy.run("restore", tmp_path / "busy.zip")
        users, members = copy.shell("print(User.objects.count(), Member.objects.count())").split()
        assert int(users) == int(members) >= acknowledged


@pytest.fixture
def kept(transactional_db, settings, tmp_path):
    """kept() names the automatic backups."""
    settings.BACKUP_DIR = tmp_path
    return lambda: sorted(file.name for file in tmp_path.iterdir())


@needs_sqlite
def test_a_week_of_daily_backups_outlasts_a_crash_loop(kept, time_machine):
    cast.make_group()
    first_day = timezone.now()
    for days in range(9):
        time_machine.move_to(first_day + timedelta(days=days))
        automatic.back_up_daily()
    week = [f"daily-{first_day + timedelta(days=days):%Y-%m-%d}.zip" for days in range(2, 9)]
    assert kept() == week

    for _ in range(8):
        automatic.back_up_before_migrating()
        automatic.back_up_daily()
    assert kept()[0].startswith("before-migration-")
    assert kept()[1:] == week


@needs_sqlite
def test_an_empty_site_makes_no_backup(kept):
    automatic.back_up_daily()
    assert kept() == []
