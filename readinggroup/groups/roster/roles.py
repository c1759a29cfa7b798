"""What the role and status words of other systems mean here."""

import re

_LISTENER = re.compile(
    r"\b(instructor|teach(er|ing)|professor|lecturer|faculty|staff|ta|tutor|grader|designer"
    r"|observer|audit(or)?|guest|listener)s?(enrollment)?\b",
    re.IGNORECASE,
)
_MEMBER = re.compile(r"\b(student|learner|member|participant|owner|admin)s?\b", re.IGNORECASE)
_GONE = re.compile(
    r"\b(banned|dropped|withdrawn|withdrew|deleted|removed|unsubscribed|unenrolled"
    r"|deactivated|cancell?ed|bot)\b",
    re.IGNORECASE,
)
_NOT_YET_IN = re.compile(
    r"\b(invited|pending|wait.?list(ed)?|waiting|inactive|suspended)\b", re.IGNORECASE
)


def owes_nothing(role: str) -> bool:
    return bool(_LISTENER.search(role))


def is_role(text: str) -> bool:
    return bool(_LISTENER.fullmatch(text) or _MEMBER.fullmatch(text))


def has_left(status: str) -> bool:
    return bool(_GONE.search(status))


def is_in_doubt(status: str) -> bool:
    return bool(_NOT_YET_IN.search(status))


def is_no(text: str) -> bool:
    return text.casefold() in {"no", "n", "false", "0"}
