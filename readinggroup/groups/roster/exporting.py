"""A group's roster as rows, in a shape that can be imported again."""

from collections.abc import Iterator

from ..models import Group


def roster_rows(group: Group) -> Iterator[tuple[str, ...]]:
    yield "name", "email", "role", "takes_part", "joined"
    for member in group.members.current().exclude(email="").order_by("name", "pk"):
        yield (
            member.name,
            member.email,
            "admin" if member.is_admin else "member",
            "yes" if member.takes_part else "no",
            "yes" if member.user_id else "no",
        )
