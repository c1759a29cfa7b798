"""Checks an installed copy from outside: python -m tests.installed PATH/TO/bin/readinggroup"""

import re
import sys
import tempfile
from pathlib import Path

from .site import new_site

with tempfile.TemporaryDirectory() as folder, new_site(Path(folder), PYTHONPATH="") as site:
    site.program = [Path(sys.argv[1]).absolute()]
    site.start()
    page = site.request(site.links[0].removeprefix(site.url)).read().decode()
    assets = re.findall(r'"(/static/[^"]+)"', page)
    assert {site.request(path).status for path in [*assets, "/api/v1/docs"]} == {200}
    site.run("create-group", "lab", "--name", "Lab", "--admin", "ada@example.org")
    login = site.sign_in(site.run("sign-in-link", "ada@example.org").stdout.strip())
    assert "Lab" in site.request("/g/lab/", headers=login).read().decode()
    assert "<em>" in site.shell("from readinggroup.markup import render; print(render('*a*'))")
    print(site.run("doctor").stdout)
    assert "Traceback" not in site.output, site.output
