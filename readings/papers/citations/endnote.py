"""EndNote's tagged format, which Google Scholar offers. It is RIS with other tags."""

import re

START = re.compile(r"^[ \t]*%0 [A-Za-z][A-Za-z ]*$(?=\s+%\S )", re.MULTILINE)
_TAG = re.compile(r"^[ \t]*%(\S)(?: |$)", re.MULTILINE)
_IN_RIS = {
    "0": "TY", "T": "TI", "A": "AU", "D": "PY", "8": "DA", "J": "JF", "B": "T2", "S": "C3",
    "I": "PB", "R": "DO", "U": "UR", "X": "AB", "2": "C2",
}  # fmt: skip


def as_ris(text: str) -> str:
    return _TAG.sub(lambda tag: f"{_IN_RIS.get(tag[1], 'XX')}  - ", text)
