"""What the role and status words of other systems mean here."""

import re

from django.utils.translation import gettext as _

_LISTENER = re.compile(
    r"\b(instructor|teach(er|ing)|professor|lecturer|faculty|staff|ta|tutor|grader|designer"
    r"|observer|audit(or)?|guest|listener)s?(enrollment)?\b",
    re.IGNORECASE,
)
_MEMBER = re.compile(r"\b(student|learner|member|participant|owner|admin)s?\b", re.IGNORECASE)
# These are family names as well as roles.
_ALSO_A_NAME = re.compile("ta|guest|staff|tutor|learner", re.IGNORECASE)
_WITHDRAWN = (
    r"dropped(?: out)?|withdr(?:awn|awal|aw|ew)"
    r"|(?:un|de|dis|not |no longer )-?(?:enroll?|register)ed"
    r"|abgemeldet|exmatrikuliert|désinscrite?|retirad[oa]|ritirat[oa]|uitgeschreven|退[课課选選学學]"
)
_ENDED = "banned|deleted|removed|unsubscribed|deactivated|cancell?ed"
_GONE = re.compile(
    rf"(?<!not )\b(?:{_WITHDRAWN}|{_ENDED}|bot)\b|^\W*(?:web )?drop\b|^(?:w|wd|dd|dw)$",
    re.IGNORECASE,
)
# A cell that says no more than this, but for a date or a note in brackets.
_ALONE = (
    r"\W*+(?:(?:student|course|status|web|late|has)\W++)?(?:{})"
    r"(?: (?:the )?(?:course|class|student))?(?: on)?"
    r"(?:[\W\d]++[a-z]{{3,9}}(?=\W++\d))?(?:[^\w(]|\d)*+(?:\([^()]*\))?"
)
_SAYS_WITHDRAWN = re.compile(_ALONE.format(_WITHDRAWN), re.IGNORECASE)
_SAYS_GONE = re.compile(_ALONE.format(f"{_WITHDRAWN}|{_ENDED}"), re.IGNORECASE)
_ADVISER = re.compile(r"\b(advis[eo]r|supervisor|mentor|parent|guardian)\b", re.IGNORECASE)
_IN = re.compile(r"(web )?(enroll?ed|registered|active|added|confirmed)", re.IGNORECASE)
_NOT_YET_IN = re.compile(
    r"\b(invited|pending|wait.?list(ed)?|waiting|inactive|suspended)\b", re.IGNORECASE
)


def owes_nothing(role: str) -> bool:
    return bool(_LISTENER.search(role))


def is_role(text: str) -> bool:
    return bool(_LISTENER.fullmatch(text) or _MEMBER.fullmatch(text))


def is_also_a_name(role: str) -> bool:
    return bool(_ALSO_A_NAME.fullmatch(role))


def names_an_adviser(text: str) -> bool:
    return bool(_ADVISER.search(text))


def has_left(status: str) -> bool:
    return bool(_GONE.search(status))


def says_withdrawn(cell: str) -> bool:
    """For a cell under some other heading, where "Cancelled" may be said of anything."""
    return bool(_SAYS_WITHDRAWN.fullmatch(cell))


def says_gone(cell: str) -> bool:
    """For a cell with no heading, which may as well be a name or a title."""
    return bool(_SAYS_GONE.fullmatch(cell))


def is_status(cell: str) -> bool:
    return says_gone(cell) or bool(_IN.fullmatch(cell) or _NOT_YET_IN.fullmatch(cell))


def marked(status: str) -> str:
    return _("Marked “%s”.") % status[:80] if status else ""


def is_in_doubt(status: str) -> bool:
    return bool(_NOT_YET_IN.search(status))


def is_no(text: str) -> bool:
    return text.casefold() in {"no", "n", "false", "0"}
