from zipfile import ZipFile

import pytest

from posts.archive.moving.erasing import erase
from tests.site import MailServer, Site

from .term import entries_of, exported, imported, zipped


@pytest.mark.site
def test_a_group_moves_to_a_new_sqlite_site_and_back(term, tmp_path):
    """With TEST_DATABASE_URL this crosses from PostgreSQL to SQLite, and returns."""
    entries = exported(term)
    (tmp_path / "out.zip").write_bytes(zipped(entries).getvalue())
    site = Site(tmp_path / "site", {"READINGGROUP_URL": "http://testserver"}, MailServer())
    site.run("import-group", tmp_path / "out.zip")
    again = site.run("import-group", tmp_path / "out.zip", check=False)
    assert (again.returncode, again.stderr.count("\n")) == (1, 1)
    site.run("export-group", "lab", tmp_path / "back.zip")
    back = entries_of(tmp_path / "back.zip")
    assert back == entries
    erase(term)
    assert exported(imported(back, slug="")) == entries


@pytest.mark.browser
def test_the_copy_reads_from_a_folder_with_its_maths_and_figures(term, tmp_path, browser_page):
    ZipFile(zipped(exported(term))).extractall(tmp_path / "copy")
    page = browser_page(offline=True)
    page.goto((tmp_path / "copy" / "index.html").as_uri())
    page.get_by_role("link", name="Counting Sheep").click()
    page.get_by_role("link", name="Mia Member on Wool Priors").click()
    page.wait_for_selector(".math.typeset .mathcal")
    page.wait_for_function("document.querySelector('.prose img').naturalWidth === 40")
    assert page.evaluate("document.fonts.load('1em KaTeX_Main').then((fonts) => fonts.length)")
