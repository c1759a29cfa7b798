"""People's names, from the way that lists write them to the way that people say them."""

import re
import unicodedata

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

MAX_NAME_LENGTH = 100

_SUFFIX = re.compile(r"(?i:jr|sr|ph\.?\s?d|m\.?sc|esq)\.?|II|III|IV|M\.?D\.?|MBA|MPH")
_TRAILING_REMARK = re.compile(r" \([^()]*\)$")
_WHOLE_NAME = re.compile(r"[^\W\d_][^\s\d@:_]{0,30}(?: [^\s\d@:_]{1,30}){1,4}")
_HAN_OR_HANGUL = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\uac00-\ud7a3"
# Katakana alone spells a foreign name, which keeps its order.
_EAST_ASIAN = re.compile(f"(?=.*[{_HAN_OR_HANGUL}])[{_HAN_OR_HANGUL}\u3041-\u30ff]+")


class NameOrder(TextChoices):
    GUESS = "", _("As the addresses suggest")
    GIVEN_FIRST = "given", _("Given name, then family name")
    FAMILY_FIRST = "family", _("Family name, then given name")


def tidy_name(text: str) -> str:
    """Turn `"Berg, Pieter"` into `Pieter Berg`. An address is no name, and gives ""."""
    name = " ".join(unicodedata.normalize("NFC", text).split())[:MAX_NAME_LENGTH]
    if len(name) > 1 and name[0] == name[-1] and name[0] in "'\"":
        name = name[1:-1]
    if "@" in name or not any(character.isalpha() for character in name):
        return ""
    bare = _TRAILING_REMARK.sub("", name)
    parts = [part.strip() for part in re.split("[,，]", bare) if part.strip(" .-")]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    match [part for part in parts if part not in suffixes]:
        case [family, given]:
            return " ".join([spoken(given, family), *suffixes]) + name[len(bare) :]
        case [only] if not suffixes:
            return only + name[len(bare) :]
        case _:
            return name.strip(", ")


def join_name(*, whole: str, given: str, middle: str, family: str) -> str:
    """Make one name of whichever name columns a row fills."""
    if given and family:
        return spoken(f"{given} {middle}", family)
    # Beside a lone part, a plain "Name" column is either the whole name or the other part.
    if (given or family or middle) in whole:
        return whole
    return spoken(f"{given or whole} {middle}", whole if given else family)


def spoken(given: str, family: str) -> str:
    """Chinese, Japanese and Korean names start with the family name, and have no space."""
    joined = f"{family}{given}".replace(" ", "")
    return joined if is_east_asian(joined) else f"{given.strip()} {family}".strip()


def is_whole_name(text: str) -> bool:
    return bool(_WHOLE_NAME.fullmatch(text)) and not text.rpartition(" ")[2].islower()


def is_east_asian(name: str) -> bool:
    return bool(_EAST_ASIAN.fullmatch(name))


def is_spelled_by(name: str, address: str) -> bool:
    """Whether an address is made of a name's words and initials, as zoe, zlind and lind.z are."""
    words, mailbox = _words(name)[:5], _mailbox(address)
    pieces = "|".join([*words, *(word[0] for word in words)])
    return bool(words and re.fullmatch(f"(?:{pieces}){{1,4}}", mailbox))


def is_given_name(name: str, *, family: str, address: str) -> bool:
    """Whether an address treats `name` as the given one: zoe, zoe.lind, zoel, zlind or zl."""
    given, last = _words(name), "".join(_words(family))
    if not given or not last:
        return False
    starts = given[0], "".join(given)
    usual = {start + end for start in starts for end in ("", last, last[0])}
    return _mailbox(address) in {*usual, given[0][0] + last, given[0][0] + last[0]}


def _mailbox(address: str) -> str:
    return "".join(_words(address.partition("@")[0]))


def _words(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text[:MAX_NAME_LENGTH].casefold())
    return re.findall("[a-z]+", re.sub("[\u0300-\u036f'’]", "", decomposed))
