"""Recognising a list of authors, in the ways that citation styles write one."""

import re
from dataclasses import dataclass

from .record import one_line

# Latin, Greek and Cyrillic. Python's patterns have no class for capital letters.
_UPPER = "[A-ZÀ-ÖØ-ÞĀĂĄĆČĎĐĒĖĘĚĞĢĪİĶĹĽŁŃŇŌŐŒŘŚŞŠŢŤŪŰŹŻŽȘȚƠƯΆ-ΩЀ-Я]"
_PARTICLE = r"(?:van|von|der|den|de|del|della|di|da|das|dos|du|la|le|ten|ter|al|el|bin|ben|zu)"
_WORD = rf"(?:d['’]|al-|el-)?{_UPPER}(?:['’]|(?!{_UPPER}))[^\W\d_]++(?:[-'’][^\W\d_]++)*+"
_DOTTED = rf"{_UPPER}(?:-{_UPPER})?\.(?:[ ]?-?{_UPPER}\.|-[a-z]\.){{0,3}}"
_CAPITALS = rf"{_UPPER}(?:-?{_UPPER}){{0,2}}(?![\w'’-])"
_FAMILY = rf"(?:{_PARTICLE} |St\. ){{0,2}}{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,2}}"
_SUFFIX_WORD = r"[JS]r\.?|II+|IV|2nd|3rd"
_SUFFIX = r"(?:,? (?:Jr|Sr|II|III|2nd|3rd)\b(?:\.(?=,))?)?"
_GIVEN = rf"(?:{_WORD}|{_DOTTED})(?: (?:{_DOTTED}|{_WORD}|{_CAPITALS})){{0,2}}"
_FULL = rf"(?:{_GIVEN}|{_CAPITALS}) (?:{_PARTICLE} ){{0,2}}{_WORD}{_SUFFIX}"
_LEADING_FAMILY = rf"(?:{_FAMILY}|{_UPPER}{{2,}}(?=, ))"
_INITIALS = rf"(?:{_DOTTED}|(?<=, ){_CAPITALS})(?: {_PARTICLE}\b){{0,2}}"
_INVERTED = rf"{_LEADING_FAMILY}{_SUFFIX},? {_INITIALS}{_SUFFIX}"
_INVERTED_FULL = rf"{_LEADING_FAMILY}, {_WORD}(?: {_DOTTED}| {_WORD})?"
_COMPACT = rf"{_FAMILY} {_CAPITALS}{_SUFFIX}"
_SURNAME_AND_INITIALS = re.compile(rf"({_FAMILY}) ({_DOTTED}|{_CAPITALS})({_SUFFIX})")
_INITIALS_FIRST = rf"(?:{_DOTTED} ?|{_CAPITALS} ){_FAMILY}{_SUFFIX}"
_BETWEEN = re.compile(r"[,;]?\s(?:and|&|und)\s|,?\s(?:\.\s?\.\s?\.|…)\s?(?:&\s)?|[,;]\s")
_OTHERS = re.compile(r"[,;]?\s(?:et\.? ?al\b\.?|and others\b)|,? ?(?:…|\.\.\.)")
TEAM = (
    r"(?:[A-Z\d][\w/-]* (?:(?:of|for|on|and) )?){1,8}"
    r"(?:Collaboration|Consortium|Group|Team|Investigators|Collaborators|Organi[sz]ation)\b"
)
# Medicine and physics name the team after its members.
_THEIR_TEAM = re.compile(
    rf"[;,] (?:(?:for |and |on behalf of )?[Tt]he )?({TEAM})(?=\.| \()"
    rf"| [(\[]({TEAM}|[A-Z]{{3,}}\w*)[)\]](?=,)"
)

# The first name's shape, the shape of the rest, and whether nothing but a name looks like that.
_STYLES = [
    (re.compile(first), re.compile(rest), is_certain)
    for first, rest, is_certain in [
        (_INVERTED, f"{_INVERTED}|{_INITIALS_FIRST}", True),
        (_INITIALS_FIRST, _INITIALS_FIRST, True),
        (_COMPACT, _COMPACT, True),
        (_FULL, _FULL, False),
        (_INVERTED_FULL, rf"(?<=; ){_INVERTED_FULL}|{_FULL}|{_INVERTED_FULL}", False),
        (_FAMILY, _FAMILY, False),
    ]
]

# Capitalised words that give a title away.
_NOT_A_NAME = re.compile(
    r"\b(?:\w{2,}(?:tions?|ology|ysis|ments|ical|ized|ised|ities|ness|isms?|graphy)"
    r"|\w{4,}(?:ity|tive|tics|mics)"
    r"|The|Of|On|In|For|With|From|Is|Are|Not|What|Why|How|When|All|Towards?|Using|Beyond|New"
    r"|Learning|Models?|Modell?ing|Networks?|Neural|Deep|Data|Language|Machines?|Systems?|Theory"
    r"|Methods?|Review|Survey|Study|Science|Research|Journal|Proceedings|Conference|Workshop"
    r"|University|Report|Clustering|Training|Reasoning|Understanding|Processing|Computing|Mining"
    r"|Search|Vision|Inference|Algorithms?|Graphs?|Random|Quantum|Health|Climate|Change|History"
    r"|Human|Social|Natural|Nature|Cells?|Vitamin|Hepatitis|Influenza|Factor|Type|Phase|Part"
    r"|Chapter|Volume|Lecture|Edition|World|War|Advances|Letters|Annual|International"
    r"|Intelligence|Transformers?)\b"
)
_ORGANISATION = re.compile(
    r"\b(?:collaboration|consortium|group|team|network|project|committee|association|associates|"
    r"organi[sz]ation|institute|society|council|agency|university|investigators|initiative|"
    r"foundation|cent(?:er|re)|department|inc|ltd)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class NameList:
    names: list[str]
    has_more: bool
    end: int
    # Initials or "et al." mark it as a list of people, whatever follows.
    is_certain: bool
    has_given_names: bool

    @property
    def are_several(self) -> bool:
        return len(self.names) > 1 or self.has_more


def lists_at(text: str, start: int = 0) -> list[NameList]:
    """Each way to read a list of names that begins at `start`, longest first."""
    lists = []
    for first, rest, is_certain in _STYLES:
        names, end = [], start
        match = first.match(text, start)
        while match and not _NOT_A_NAME.search(match[0]):
            names.append(match[0])
            end = match.end()
            between = _BETWEEN.match(text, end)
            is_last = len(names) > 1 and re.search(
                r"(?:and|&)\s$", text[match.start() - 5 : match.start()]
            )
            # In "Amara Okafor, Mei Chen; Sparse Maps", the semicolon ends the list.
            is_closed = (
                text[end : end + 1] == ";" and "," in text[start:end] and "," not in match[0]
            )
            if is_last or is_closed or _THEIR_TEAM.match(text, end):
                break
            match = rest.match(text, between.end()) if between else None
        if not names:
            continue
        others = _OTHERS.match(text, end)
        team = _THEIR_TEAM.match(text, others.end() if others else end)
        last = team or others
        lists.append(
            NameList(
                names=[*map(given_first, names), *filter(None, team.groups() if team else ())],
                has_more=bool(others) or bool(re.search(r"…|\. ?\. ?\.", text[start:end])),
                end=last.end() if last else end,
                is_certain=is_certain or bool(others and "al" in others[0]),
                has_given_names=all(" " in name for name in names),
            )
        )
    return sorted(lists, key=lambda found: -found.end)


def starts_with_byline(text: str) -> bool:
    """Whether the text is people's names beyond doubt, alone or before a comma."""
    return any(
        text[found.end : found.end + 1] in {"", ","}
        and found.has_given_names
        and (found.are_several or "." in text[: found.end])
        for found in lists_at(text)
    )


def split(byline: str) -> tuple[list[str], bool]:
    """The names in text that is known to be authors, and whether it ends in "et al."."""
    byline = one_line(byline)
    for found in lists_at(byline):
        is_whole = not byline[found.end :].strip(" .")
        if is_whole and (found.is_certain or len(found.names) > 1) and found.has_given_names:
            return found.names, found.has_more
    names, others = _OTHERS.subn("", byline)
    if ";" in names:
        return [given_first(name) for name in names.split(";") if name.strip()], bool(others)
    return [name for name in _BETWEEN.split(names) if name], bool(others)


def given_first(name: str) -> str:
    """Turn "Frank, Henry S." and "Frank HS" round; leave other names as they are."""
    name = one_line(name).strip(" ,")
    if is_organisation(name):
        return name
    if compact := _SURNAME_AND_INITIALS.fullmatch(name):
        family, initials, suffix = compact.groups()
        if initials not in {"AI", "II", "III"}:
            return f"{initials} {family}{suffix.replace(',', '')}"
    family, *rest = (part.strip() for part in name.split(","))
    suffixes = [part for part in rest if re.fullmatch(_SUFFIX_WORD, part)]
    return " ".join([*(part for part in rest if part not in suffixes), family, *suffixes]).strip()


def is_organisation(name: str) -> bool:
    return bool(_ORGANISATION.search(name))


def family(name: str) -> str:
    """The family name in "Given Family", with its particles; all of an organisation's name."""
    words = name.split()
    if is_organisation(name) or len(words) < 2:
        return name
    if len(words) > 2 and re.fullmatch(_SUFFIX_WORD, words[-1]):
        words.pop()
    start = len(words) - 1
    while start > 1 and re.fullmatch(_PARTICLE, words[start - 1].lower()):
        start -= 1
    return " ".join(words[start:])
