"""vCards, as Apple's and Google's contact books export them."""

import quopri
import re

from django.utils.translation import gettext as _

from .entries import Roster

_FOLD = re.compile(r"\n[ \t]|=\n(?==)")
_PROPERTY = re.compile(r"^(?:\w+\.)?(FN|EMAIL)(;[^:\n]*)?:(.+)", re.IGNORECASE | re.MULTILINE)


def read_cards(text: str, roster: Roster) -> None:
    before, *cards = re.split("(?im)^ *BEGIN:VCARD", text)
    line = 1 + before.count("\n")
    for card in cards:
        values: dict[str, str] = {}
        for key, options, value in _PROPERTY.findall(_FOLD.sub("", card)):
            values.setdefault(key.upper(), _unescaped(value, options))
        name = values.get("FN", "")
        if address := values.get("EMAIL"):
            roster.add(line, f"{name} {address}", name=name, address=address)
        else:
            roster.skip(line, name, _("It has no address."))
        line += card.count("\n")


def _unescaped(value: str, options: str) -> str:
    if "QUOTED-PRINTABLE" in options.upper():
        value = quopri.decodestring(value.encode()).decode(errors="replace")
    return re.sub(r"\\([,;\\])", r"\1", value).strip()
