"""Terms that are not words. Each holds a colon, which no word's term does."""

BREAK = ":"

# A word in the title outranks any number of mentions.
TITLE_LEVEL = 4


def scope(group_id: int, kind: str | None, author_id: int | None) -> list[str]:
    named = {"group": group_id, "kind": kind, "author": author_id}
    return [f"{name}:{value}" for name, value in named.items() if value]


def prominent(term: str, level: int) -> str:
    return f"{level}:{term}"
