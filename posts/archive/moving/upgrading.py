"""Reads an export of version 1 as today's tables. Those that are not named here are unchanged."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from posts.models import FILE_ADDRESS
from readinggroup.accounts.models import new_key
from readinggroup.markup.names import Person, Roster

from .tables import Record

# Gives the old zip's records of a table, by the table's name.
Reader = Callable[[str], Iterator[Record]]


def group_from_version_1(group: Record) -> Record:
    return group | {"address_key": new_key()}


def _readings(read: Reader) -> Iterator[Record]:
    return (reading | {"announcement_owed": False} for reading in read("readings"))


def _posts(read: Reader) -> Iterator[Record]:
    return (post | {"is_emptied": False} for post in read("posts"))


def _absences(read: Reader) -> Iterator[Record]:
    return (absence | {"is_own": absence["reading"] is None} for absence in read("absences"))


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


def _mentions(read: Reader) -> Iterator[Record]:
    """None were stored. A name can mean anyone who had not left when it was written."""
    members = list(read("members"))
    for kind, written in (("post", "published_at"), ("comment", "created_at")):
        for row in (each for each in read(f"{kind}s") if "@" in each["text"]):
            roster = Roster(
                Person(each["id"], each["name"], _was_there(each, row[written])) for each in members
            )
            for name, member in roster.meanings(row["text"], {}).items():
                yield {
                    "post": None,
                    "comment": None,
                    kind: row["id"],
                    "name": name,
                    "member": member,
                }


def _was_there(member: Record, time: str) -> bool:
    # Times are all in UTC, so they sort as text.
    return bool(member["email"]) and (member["removed_at"] is None or member["removed_at"] > time)


def _attachments(read: Reader) -> Iterator[Record]:
    """A PDF in a text was as public as that text."""
    for number, file in enumerate(read("attachments"), start=1):
        is_paper = file["content_type"] == "application/pdf" and file["reading"] is None
        yield file | {"id": number, "audience": "group" if is_paper else file["audience"]}


def _file_links(read: Reader) -> Iterator[Record]:
    """A file belonged to the first text that showed it."""
    files = {file["key"]: file for file in _attachments(read)}
    nowhere = dict.fromkeys(["post", "comment", "reading", "claim", "source"])
    for text, writer, where in _texts(read):
        for key in sorted(files.keys() & FILE_ADDRESS.findall(text)):
            is_own = files[key]["uploader"] == writer
            reach = {"is_borrowed": not is_own, "audience": "public" if is_own else "group"}
            yield nowhere | where | reach | {"attachment": files[key]["id"]}


def _texts(read: Reader) -> Iterator[tuple[str, int | None, Record]]:
    """Each with its writer, and the fields by which a link names it."""
    writers = {"post": "author", "comment": "author", "reading": "leader", "claim": "member"}
    for kind, writer in writers.items():
        for row in read(f"{kind}s"):
            yield row["text"], row[writer], {kind: row["id"]}
    authors = {post["id"]: post["author"] for post in read("posts")}
    sources = {quote["part"]: quote["post"] for quote in read("summary_quotes")}
    for part in read("summary_parts"):
        summary = part["published_in"]
        yield part["text"], authors[summary], {"post": summary, "source": sources.get(part["id"])}


FROM_VERSION_1: dict[str, Callable[[Reader], Iterator[Record]]] = {
    "address_hashes": lambda read: iter(()),
    "readings": _readings,
    "absences": _absences,
    "completions": _completions,
    "settled_duties": lambda read: iter(()),
    "suggestions": _suggestions,
    "reasons": _reasons,
    "posts": _posts,
    "mentions": _mentions,
    "attachments": _attachments,
    "file_links": _file_links,
}
