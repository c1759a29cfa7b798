"""Commands and the start of the site, as whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import invented, processes
from tests.site import Site, new_site

from .inside import Call

ADMIN = "ada@example.org"


class Use(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s), {self.megabytes:.0f} MB"


def measure(site: Site, call: Call, scale: int) -> Iterator[tuple[str, Use]]:
    """What adds much data goes to a new site, so that the seminar stays as it is."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        # A child's peak memory starts from its parent's, so this process must stay small.
        call("commands:write_inputs", folder, scale)
        for line in [
            ["sign-in-link", ADMIN],
            ["api-token", ADMIN],
            ["export-roster", "seminar"],
            ["export-group", "seminar", folder / "group.zip"],
            ["backup", folder / "backup"],
            ["doctor"],
        ]:
            yield _run(site, line)
        for lines in [
            [["restore", folder / "backup"]],
            [["import-group", folder / "group.zip"]],
            [
                ["create-group", "new", "--name", "New", "--admin", ADMIN],
                ["import-roster", "new", folder / "roster.csv"],
                ["import-blog", "new", folder / "blog.xml"],
            ],
        ]:
            with new_site(folder / lines[0][0], EMAIL_URL="") as empty:
                empty.run("prepare")
                yield from (_run(empty, line) for line in lines)


def write_inputs(folder: Path, scale: int) -> None:
    people = (f"Member {number},{number}@new.invalid" for number in range(50 * scale))
    (folder / "roster.csv").write_text("\n".join(["name,email", *people]))
    blog = invented.blog(2000 * scale, until=datetime.now(UTC))
    invented.write_wordpress_export(blog, folder / "blog.xml")


def start_up(site: Site) -> Use:
    """From running `serve` to its first page."""
    start = time.perf_counter()
    site.start()
    assert site.request("/g/seminar/").status == 200
    use = use_so_far(site, start)
    site.stop()
    return use


def use_so_far(site: Site, start: float) -> Use:
    seconds, pid = time.perf_counter() - start, site.process.pid
    return Use(seconds, processes.processor_seconds(pid), processes.memory_bytes(pid) / 1e6)


def _run(site: Site, line: list[str | Path]) -> tuple[str, Use]:
    log = site.folder / "command-output"
    start = time.perf_counter()
    with log.open("w") as output:
        command = [*site.program, *line]
        process = subprocess.Popen(command, env=site.environment, stdout=output, stderr=output)
        _pid, status, usage = os.wait4(process.pid, 0)
    # The doctor rightly finds that no worker is running.
    if status and line != ["doctor"]:
        sys.exit(f"{line[0]} failed: {log.read_text()}")
    processor_seconds = usage.ru_utime + usage.ru_stime
    return str(line[0]), Use(time.perf_counter() - start, processor_seconds, usage.ru_maxrss / 1000)
