"""Reads an export of version 1 as today's tables. Those that are not named here are unchanged."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from .tables import Record

# Gives the old zip's records of a table, by the table's name.
Reader = Callable[[str], Iterator[Record]]


def _readings(read: Reader) -> Iterator[Record]:
    return (reading | {"announcement_owed": False} for reading in read("readings"))


def _posts(read: Reader) -> Iterator[Record]:
    return (post | {"is_emptied": False} for post in read("posts"))


def _completions(read: Reader) -> Iterator[Record]:
    steps = {"commentary": ["claim", "commentary"], "reflection": ["reflection"]}
    times = defaultdict(list)
    for claim in read("claims"):
        times[claim["reading"], claim["member"], "claim"].append(claim["created_at"])
    for post in read("posts"):
        for step in steps.get(post["kind"], []):
            times[post["reading"], post["author"], step].append(post["published_at"])
    for (reading, member, step), done in times.items():
        yield {"reading": reading, "member": member, "step": step, "done_at": min(done)}


def _suggestions(read: Reader) -> Iterator[Record]:
    return (suggestion | {"removed_at": None} for suggestion in read("suggestions"))


def _reasons(read: Reader) -> Iterator[Record]:
    """A suggestion held all its reasons, one to a line, and any voter may have given one."""
    voters = defaultdict(set)
    for vote in read("votes"):
        voters[vote["suggestion"]].add(vote["member"])
    for each in read("suggestions"):
        member = each["member"] if voters[each["id"]] <= {each["member"]} else None
        for line in str.splitlines(each["reason"]):
            yield {"suggestion": each["id"], "member": member, "text": line}


FROM_VERSION_1: dict[str, Callable[[Reader], Iterator[Record]]] = {
    "readings": _readings,
    "completions": _completions,
    "settled_duties": lambda read: iter(()),
    "suggestions": _suggestions,
    "reasons": _reasons,
    "posts": _posts,
}
