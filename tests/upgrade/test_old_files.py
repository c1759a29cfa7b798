"""Version 1 tied a file to one post or comment, though any text could show it."""

import json
import zipfile

import pytest

from .released import FIXTURES, install_data_folder, tables_of_export

pytestmark = pytest.mark.site

TABLES = {
    "comments": "posts_comment",
    "readings": "readings_reading",
    "claims": "readings_claim",
    "summary_parts": "summary_part",
}
LINKS = """
import json
links = FileLink.objects.filter(attachment__name="plot.png")
kinds = ("comment", "reading", "claim", "source")
print(json.dumps({
    kind: sorted(set(links.exclude(**{kind: None}).values_list("audience", flat=True)))
    for kind in kinds
}))
"""
# Mia uploaded the figure. She wrote a comment and a claim, as others did, and led nothing.
EXPECTED = {
    "comment": ["group", "public"],
    "reading": ["group"],
    "claim": ["group", "public"],
    "source": ["group"],
}


@pytest.fixture
def figure():
    files = tables_of_export(FIXTURES / "export.zip")["attachments"]
    [key] = [each["key"] for each in files if each["name"] == "plot.png"]
    return f"![A plot](/g/lab/files/{key}/)"


def test_in_a_database_each_text_gets_its_link_and_only_the_uploaders_are_public(site, figure):
    sql = "; ".join(f"UPDATE {table} SET text = '{figure}'" for table in TABLES.values())
    install_data_folder(site, sql)
    assert json.loads(site.shell(LINKS)) == EXPECTED


def test_in_an_export_too(site, figure, tmp_path):
    sheets = {f"data/{name}-1.json" for name in TABLES}
    with (
        zipfile.ZipFile(FIXTURES / "export.zip") as old,
        zipfile.ZipFile(tmp_path / "export.zip", "w") as edited,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name in sheets:
                content = json.dumps([row | {"text": figure} for row in json.loads(content)])
            edited.writestr(name, content)
    site.run("import-group", tmp_path / "export.zip")
    assert json.loads(site.shell(LINKS)) == EXPECTED
