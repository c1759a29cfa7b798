"""Where the title in a typed citation ends, and the venue and year in the tail that follows."""

import re

YEAR = r"(?:1[6-9]|20)\d\d"
QUOTED = re.compile(
    r"(?:[\"“„«]|``)(.+?)(?:[\"”“»]|'')(?!\w)|['‘](.+?)['’](?=[.,]|\s*$|(?<=[.,?].)\s)", re.DOTALL
)
VENUE_WORD = re.compile(
    r"[Ii]n:|In\b|in (?:Proc|Adv|\d)|Proc\b|Proceedings|(?:The )?Journal|J\.|Trans\b|Transactions"
    r"|Advances in|Annals|arXiv|CoRR|(?:bio|med)Rxiv|IEEE|ACM|Nature|Science|Phys\b|PLoS"
    r"|Tech(?:nical|\.) [Rr]ep"
)

_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\bSt)(?<!\bDr)(?<!\bMr)(?<!\be\.g)(?<!\bi\.e)(?<!\bU\.S)(?<!\bal)(?<!\.\.)"
    r"(?:(?<!\b[A-Z])\.|\.(?!\s[a-z]))\s+|[?!]\.?\s+|\n"
)
_COMMA_AND_VENUE_WORD = re.compile(rf",\s(?={VENUE_WORD.pattern})")
_ABBREVIATED_VENUE = re.compile(r",\s(?=(?:[A-Z]\w*\s){0,3}[A-Z]\w*$)")
_VENUE_AFTER_COMMA = re.compile(
    rf",\s(?={VENUE_WORD.pattern}|[A-Z][^,:]{{0,60}}{YEAR}|[A-Z][^,]{{0,60}},\s(?:[Vv]ol|pp|\d))"
    r"|,\s(?=(?:Springer|Wiley|Elsevier|Routledge|(?:[A-Z]\w+\s){1,3}Press),)"
    r"|,\s(?=[A-Z][^,:]{0,100}\s\d+[:,]\s?\d)"
    rf"|,\s(?={YEAR}\W*$)|\s\((?=[^()]*{YEAR}\)\W*$)"
)
_VENUE_END = re.compile(
    r"[,.]?\s\(?(?:[Vv]ol(?:ume)?\b|pp?\.|pages\b|no\.)|[,.;]\s?\(?\d|\s\(\d|\s\d+(?:[,(:.]|\s\()"
    rf"|[\s-]{YEAR}\W*$|\s?\[|\n|\b(?:Retrieved|Accessed)\b"
)
# Not a page, an issue, part of an identifier, or part of a phrase such as "trends since 2001".
_YEAR_IN_TAIL = re.compile(
    r"(?<![\d:/])(?<!\d[-–.])(?<!p\. )(?<! in )(?<! to )(?<! of )(?<!since )(?<!from )"
    rf"{YEAR}(?!\d|[-–.]\d)"
)


def title_and_tail(text: str, *, after_comma: bool = False) -> tuple[str, str]:
    """A style that puts a comma before the title puts one after it, too."""
    if (quoted := QUOTED.match(text)) and not re.match(r":|\s[a-z]{3}", text[quoted.end() :]):
        inner, tail = quoted[1] or quoted[2], text[quoted.end() :]
        if not tail or tail[0] in ".,\n" or inner[-1] in ".," or starts_with_venue(tail.strip()):
            return inner, tail.lstrip(" .,\n")
    for end in _SENTENCE_END.finditer(text):
        title, tail = text[: end.start()], text[end.end() :]
        # After a question mark or a line break comes either the venue or more of the title.
        if "." not in end[0] and not starts_with_venue(tail):
            continue
        comma = _COMMA_AND_VENUE_WORD.search(text, 0, end.start() + 1)
        if not comma and after_comma and not re.match(r"Proc|Science|Nature|Cell", tail):
            comma = _ABBREVIATED_VENUE.search(title)
        if comma:
            return text[: comma.start()], text[comma.end() :]
        return title + end[0].rstrip(". \n"), tail
    if comma := _VENUE_AFTER_COMMA.search(text):
        return text[: comma.start()], text[comma.end() :]
    return text, ""


def starts_with_venue(text: str) -> bool:
    if VENUE_WORD.match(text):
        return True
    first = re.split(r"\.\s|\n", text, maxsplit=1)[0]
    follows = text[len(first) :].lstrip(". \n")
    if re.match(r"In\b|Proc|arXiv", follows) or re.match(r"(?:A|An|The) [a-z]|.*, in\b", first):
        return False
    is_short = first.count(" ") < 2 and not first.startswith(("A ", "An ", "The "))
    has_number = bool(re.search(r"\d", first) or re.match(r"\d", follows))
    return has_number or first.isupper() or (is_short and bool(follows))


def venue_in(tail: str) -> str:
    venue = re.sub(r"^[\s.,;:()\]–—-]*(?:[Ii]n:?\s)?", "", tail)
    venue = _VENUE_END.split(venue, maxsplit=1)[0].strip(" .,;:")
    if not re.search(r"[^\W\d]{2}", venue):
        return ""
    return venue if "(" in venue else venue.removesuffix(")")


def year_in(tail: str) -> int | None:
    tail = re.split(r"(?i)\b(?:accessed|retrieved|viewed|cited)\b", tail)[0]
    years = re.findall(rf"\(({YEAR})\)", tail) or _YEAR_IN_TAIL.findall(tail)
    return int(years[-1]) if years else None


def unquoted(title: str) -> str:
    match = re.fullmatch(r"[\"“„«]([^\"“”«»]+)[\"”“»][.,]?|\*+([^*]+)\*+|‘([^‘’]+)’", title)
    return match[match.lastindex or 0].strip(" ,") if match else title
