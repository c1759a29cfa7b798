"""Time every page, call, task and command at two sizes. docs/performance.md gives the method."""

import argparse
import re
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.tables import print_table
from tests.site import new_site, wait_for

from . import commands
from .inside import Call, Cost, inside

PARTS = ["pages", "tasks", "commands", "start", "sweeps", "reminders"]
RUNS, SLOW_RUNS, SLOW_SECONDS = 9, 3, 0.2


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="only these")
    parser.add_argument("--only", type=re.compile, default="", help="pages and tasks that match")
    parser.add_argument("--scale", type=int, default=10, choices=range(2, 11), metavar="2..10")
    parser.add_argument("--groups", type=int, default=1000, help="for sweeps and reminders")
    parser.add_argument("--folder", type=Path, help="keep the seminars here, for the next run")
    return parser.parse_args()


def least_costs(sites: Sequence[Call], function: str, name: str) -> list[Cost]:
    """The best of several runs on each site. They take turns, so that noise falls on all alike."""
    runs = [[call(function, name) for call in sites]]
    if None in runs[0]:
        return []
    while len(runs) < (SLOW_RUNS if runs[-1][-1].seconds > SLOW_SECONDS else RUNS):
        runs.append([call(function, name) for call in sites])
    return [Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*runs, strict=True)]


def growth_rows(sites: Sequence[Call], function: str, names: Iterable[str]) -> list[list[str]]:
    rows = []
    for name in names:
        if costs := least_costs(sites, function, name):
            small, large = costs
            more = ", more queries" if large.queries > small.queries else ""
            rows.append([name, *map(str, costs), f"{large.seconds / small.seconds:.1f}{more}"])
    return rows


def time_seminars(folder: Path, options: argparse.Namespace) -> None:
    scales = [1, options.scale]
    sizes = [f"{2000 * scale:,} posts" for scale in scales]
    with ExitStack() as stack:
        sites = [stack.enter_context(new_site(folder / f"times-{scale}")) for scale in scales]
        calls = [stack.enter_context(inside(site)) for site in sites]
        print("Filling the seminars.", file=sys.stderr)
        for call, scale in zip(calls, scales, strict=True):
            call("seminar:fill", scale)
            call("sweeps:analyse")
        if "pages" in options.parts:
            names = filter(options.only.search, calls[0]("pages:labels"))
            rows = growth_rows(calls, "pages:measure", names)
            print_table(["Request (time, queries)", *sizes, "Growth"], rows)
            timed = {re.split("[?,]", label)[0] for label, *_cells in rows}
            names = filter(options.only.search, calls[0]("pages:names"))
            print("Not timed:", ", ".join(name for name in names if name not in timed) or "none")
        if "tasks" in options.parts:
            names = filter(options.only.search, calls[0]("sweeps:tasks"))
            rows = growth_rows(calls, "sweeps:measure", names)
            print_table(["Idle task (time, queries)", *sizes, "Growth"], rows)
        if "commands" in options.parts:
            small, large = map(dict, map(commands.measure, sites, calls, scales))
            rows = [[name, str(small[name]), str(large[name])] for name in small]
            print_table(["Clock (processor), peak memory", *sizes], rows)
        if "start" in options.parts:
            starts = [min(commands.start_up(site) for _ in range(3)) for site in sites]
            print_table(["Clock (processor), memory", *sizes], [["Warm start", *map(str, starts)]])


def time_many_groups(folder: Path, options: argparse.Namespace) -> None:
    with new_site(folder) as site, inside(site) as call:
        print("Filling the groups.", file=sys.stderr)
        call("sweeps:fill", options.groups)
        tasks = [task for task, is_swept in call("sweeps:tasks").items() if is_swept]
        for task in tasks:
            call("sweeps:measure", task)  # Leaves nothing to do.
        call("sweeps:analyse")
        if "sweeps" in options.parts:
            costs = {task: least_costs([call], "sweeps:measure", task)[0] for task in tasks}
            costs["The whole sweep"] = Cost(*map(sum, zip(*costs.values(), strict=True)))
            rows = [[task, str(cost)] for task, cost in costs.items()]
            print_table(["Idle task (time, queries)", f"{options.groups:,} groups"], rows)
        if "reminders" in options.parts:
            link = site.run("sign-in-link", "0@g0.invalid").stdout.strip()
            due = call("sweeps:bring_reminders_due")
            start, waits = time.perf_counter(), []
            site.start()  # Beat sweeps at once.
            cookie = site.sign_in(f"{site.url}/{link.split('/', 3)[3]}")

            def is_queued() -> bool:
                for _ in range(10):
                    asked = time.perf_counter()
                    assert site.request("/g/g0/", headers=cookie).status == 200
                    waits.append((time.perf_counter() - asked) * 1000)
                    time.sleep(0.05)
                return bool(call("sweeps:reminders_queued") >= due)

            wait_for(is_queued, "the reminders")
            rows = [
                ["From `serve` until all are queued", str(commands.use_so_far(site, start))],
                ["Mails sent meanwhile", f"{len(site.mail):,}"],
                [
                    "This week's page meanwhile",
                    f"{median(waits):.0f} ms, at worst {max(waits):.0f}",
                ],
            ]
            print_table([f"{due:,} reminders due at once", "Clock (processor), memory"], rows)


def main() -> None:
    options = read_options()
    with TemporaryDirectory() as scratch:
        if {"pages", "tasks", "commands", "start"} & set(options.parts):
            time_seminars((options.folder or Path(scratch)).resolve(), options)
        if {"sweeps", "reminders"} & set(options.parts):
            time_many_groups(Path(scratch) / "groups", options)


if __name__ == "__main__":
    main()
