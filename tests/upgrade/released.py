"""What version 1 stored, and ways to compare it with what today's code holds."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg2

FIXTURES = Path(__file__).with_name("version_1")
FACTS = json.loads((FIXTURES / "facts.json").read_text("utf-8"))


def install_data_folder(site, sql="SELECT 1"):
    """Put the old site's data where the new site will look for it, and run `sql` on that."""
    with zipfile.ZipFile(FIXTURES / "data.zip") as folder:
        folder.extractall(site.data_dir)
    if url := site.environment.get("DATABASE_URL"):
        (site.data_dir / "readinggroup.sqlite3").unlink()
        with closing(psycopg2.connect(url)) as connection, connection:
            connection.cursor().execute((site.data_dir / "postgresql.sql").read_text("utf-8"))
            connection.cursor().execute(f"SET search_path = public; {sql}")
    else:
        with closing(sqlite3.connect(site.data_dir / "readinggroup.sqlite3")) as database:
            database.executescript(sql)


def tables_of_backup(backup, scratch):
    """Each table's rows, as dictionaries."""
    with zipfile.ZipFile(backup) as archive:
        file = archive.extract("database.sqlite3", scratch)
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in database.execute(f"SELECT * FROM {name}")]
            for (name,) in names
        }


def tables_of_export(export):
    with zipfile.ZipFile(export) as archive:
        manifest = json.loads(archive.read("group.json"))
        return {"group": [manifest["group"]]} | {
            name: json.loads(archive.read(f"data/{name}-1.json")) if count else []
            for name, count in manifest["counts"].items()
        }


def uploads_in(file):
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name.startswith("files/")]
        return {name: archive.read(name) for name in names}


def lost(old, new, *, but):
    """The old rows that no new row holds in full. `but` names tables, and `table.column`s."""
    for table, rows in old.items():
        for row in [] if table.startswith(tuple(but)) else rows:
            kept = {
                column: value for column, value in row.items() if f"{table}.{column}" not in but
            }
            if not any(kept.items() <= each.items() for each in new.get(table, [])):
                yield table, kept
