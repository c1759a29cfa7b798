"""People's names, from the way that lists write them to the way that people say them."""

import re
import unicodedata

MAX_NAME_LENGTH = 100

_SUFFIX = re.compile(r"(?i:jr|sr|ph\.?\s?d|m\.?sc|esq)\.?|II|III|IV|M\.?D\.?|MBA|MPH")
_TRAILING_REMARK = re.compile(r" \([^()]*\)$")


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
            return " ".join([given, family, *suffixes]) + name[len(bare) :]
        case [only] if not suffixes:
            return only + name[len(bare) :]
        case _:
            return name.strip(", ")


def join_name(*, whole: str, given: str, middle: str, family: str) -> str:
    """Make one name of whichever name columns a row fills."""
    if given and family:
        return f"{given} {middle} {family}"
    # Beside a lone part, a plain "Name" column is either the whole name or the other part.
    if (given or family or middle) in whole:
        return whole
    return f"{given} {middle} {whole}" if given else f"{whole} {middle} {family}"
