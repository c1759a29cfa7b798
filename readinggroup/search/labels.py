"""Terms that are not words. Each holds a colon, which no word's term does."""

BREAK = ":"

# A word in the title outranks any number of mentions.
TITLE_LEVEL = 4


def scope(group_id: int, author_id: int | None, *kinds: str) -> list[str]:
    named = [("group", group_id), ("author", author_id), *(("kind", kind) for kind in kinds)]
    return [f"{name}:{value}" for name, value in named if value]


def prominent(term: str, level: int) -> str:
    return f"{level}:{term}"


def spelt(spelling: str, *, in_title: bool = False) -> str:
    """No other label starts with a colon, so the start of one of these matches only its like."""
    return f"::{spelling}" if in_title else f":{spelling}"
