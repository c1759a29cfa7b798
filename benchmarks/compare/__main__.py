"""Compare readinggroup with a tuned WordPress. docs/performance.md gives the method."""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.tables import print_table

from . import sides
from .driving import Run, post_comments, read_page
from .sides import Side
from .wire import bytes_on_the_wire

# Each timed row's label and target. Comments come last, since they add to the data.
TIMED = {
    "posts": ("Ten whole posts", 10),
    "post": ("A post with ten comments", 10),
    "common": ("Search, common word", 10),
    "rare": ("Search, rare word", 10),
    "feed": ("Feed", 10),
    "week": ("This week, beside WordPress's front page", 8),
    "comment": ("Posting a comment", 3),
}
ROWS = [*TIMED, "wire"]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compare", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 31), metavar="1..30")
    parser.add_argument("--seconds", type=int, default=5, help="of each run (%(default)s)")
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=ROWS, help="only these")
    parser.add_argument("--alone", action="store_true", help="leave WordPress out")
    parser.add_argument("--gzip", action="store_true", help="ask for compressed pages")
    parser.add_argument("--folder", type=Path, help="keep the loaded sites here, for the next run")
    options = parser.parse_args()
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    if not shutil.which("wrk"):
        parser.error("wrk is needed: on Debian, run “apt-get install wrk”")
    return options


def time_row(row: str, both: list[Side], options: argparse.Namespace) -> list[list[Run]]:
    """Each side's runs, in the order of the rounds."""

    def drive(side: Side, seconds: int) -> Run:
        if row == "comment":
            return post_comments(side, seconds=seconds)
        return read_page(side, row, seconds=seconds, gzip=options.gzip)

    for side in both:
        drive(side, seconds=1)  # Warms it up.
    runs: dict[str, list[Run]] = {side.name: [] for side in both}
    for number in range(options.rounds):
        for side in both[:: -1 if number % 2 else 1]:
            run = drive(side, options.seconds)
            if not run.replies:
                sys.exit(f"{side.name} gave no reply in time. Try more --seconds.")
            runs[side.name].append(run)
            print(f"{row}, round {number + 1}: {side.name} {run.rate:.0f}/s", file=sys.stderr)
    return list(runs.values())


def speed(runs: list[Run]) -> str:
    cost = median(run.processor_seconds / run.replies for run in runs)
    return f"{median(run.rate for run in runs):,.0f}/s ({cost * 1000:.1f} ms)"


def ratio(ours: list[Run], theirs: list[Run]) -> str:
    ratios = [our.rate / their.rate for our, their in zip(ours, theirs, strict=True)]
    return f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"


def compare(both: list[Side], options: argparse.Namespace) -> list[list[str]]:
    """The table's rows: a label, a cell for each side, the ratio and the target."""
    timed = {row: time_row(row, both, options) for row in TIMED if row in options.rows}
    rows = []
    for row, runs in timed.items():
        label, target = TIMED[row]
        times = "" if options.alone else ratio(*runs)
        rows.append([label, *map(speed, runs), times, f"{target} times"])
    if timed:
        by_side = zip(*timed.values(), strict=True)
        peaks = [max(run.memory_bytes for runs in side for run in runs) for side in by_side]
        rows.append(["Memory under load", *(f"{n / 1e6:.0f} MB" for n in peaks), "", "220 MB"])
    if "wire" in options.rows:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        sizes = [
            f"{bytes_on_the_wire(side, chromium) / 1000:.0f} kB" if chromium else "needs Chromium"
            for side in both
        ]
        rows.append(["Reading page, cold, on the wire", *sizes, "", "50 kB"])
    return rows


def main() -> None:
    options = read_options()
    with ExitStack() as stack:
        folder = (
            options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        print("Loading and starting the sites.", file=sys.stderr)
        both = [stack.enter_context(sides.readinggroup(folder))]
        if not options.alone:
            both.append(stack.enter_context(sides.wordpress(folder)))
        rows = compare(both, options)
    print_table(["Signed in", *(side.name for side in both), "Ratio", "Target"], rows)
    print(
        f"Medians of {options.rounds} rounds of {options.seconds} s on {os.cpu_count()} cores,",
        f"Python {platform.python_version()}. In brackets: processor time for one request,",
        "and the range of the ratios.",
    )


if __name__ == "__main__":
    main()
