"""Finds the members whom a text mentions, as `@Ada Lovelace` or, if only one has it, `@Ada`."""

import re
import unicodedata
from collections import defaultdict

from readinggroup.groups.models import Group
from readinggroup.markup import plain_text

NOT_PROSE = re.compile(r'<(code|blockquote)>.*?</\1>|<span class="math"[^<]*', re.DOTALL)
MENTION = re.compile(r"(?<![a-zA-Z0-9_/])@(\w[^@\n]{0,100})")
WORD = re.compile(r"\w+")
MOST_MENTIONS = 50


def mentioned_in(html: str, group: Group) -> set[int]:
    """The members' ids. Code, formulas and quotations mention nobody."""
    typed = MENTION.findall(plain_text(NOT_PROSE.sub("", html))) if "@" in html else []
    if not typed:
        return set()
    members: dict[tuple[str, ...], set[int]] = defaultdict(set)
    first_names: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for pk, name in group.members.current().values_list("pk", "name"):
        members[_words(name)].add(pk)
        first_names[_words(name.partition(" ")[0])].add(pk)
    known = {name: pks for name, pks in first_names.items() if len(pks) == 1} | members
    found: set[int] = set()
    for words in map(_words, typed[:MOST_MENTIONS]):
        beginnings = (words[:length] for length in range(len(words), 0, -1))
        found.update(next((known[name] for name in beginnings if name in known), ()))
    return found


def _words(text: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return tuple(WORD.findall("".join(c for c in letters if not unicodedata.combining(c))))
