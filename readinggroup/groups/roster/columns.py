"""What a table's columns mean, judged by their headings and not by who exported them."""

import re
import unicodedata
from enum import Enum, auto


class Column(Enum):
    ADDRESS = auto()
    # Addresses that are probably not the person's, though no heading says so.
    OTHER_ADDRESS = auto()
    LOGIN = auto()
    ID = auto()
    NAME = auto()
    GIVEN_NAME = auto()
    MIDDLE_NAME = auto()
    FAMILY_NAME = auto()
    NICKNAME = auto()
    ROLE = auto()
    TAKES_PART = auto()
    STATUS = auto()
    ENROLLED = auto()
    WITHDRAWN = auto()
    AVAILABLE = auto()
    SOMEONE_ELSE = auto()


# Patterns match a heading in lower case, without accents, spaces or punctuation.
_WHOSE = (
    "(?:whatis|please|enter|your|(?:student|member|participant|attendee|user|contact|person)s?"
    "|learner|legal|official|primary|sis|campus|university|profile)*"
)
_ANY_PREFIX = "(?!.*(?:phonetic|yomi|former|previous)).*"
_AND_MIDDLE = "(?:names?)?(?:and)?(?:middle|mi|m)(?:names?|initials?)?"
_PATTERNS = {
    Column.SOMEONE_ELSE: (
        ".*(?:advis[eo]r|supervisor|parent|guardian|emergency|manager|mentor|tutor|teacher"
        "|instructor|assistant|spouse|father|mother|recovery|invitedby|addedby|createdby"
        "|sponsor|professor|counsell?or|betreuer|encadrant|导师).*"
        "|(?:group|list|course|host|organi[sz]er|sender|pi|chair)e?mail.*"
    ),
    Column.ADDRESS: (
        ".*(?:mail|courriel|correo|epost|sahkoposti|почт|邮箱|邮件|郵件|メール|이메일).*"
        "|(?:address|adresse)"
    ),
    Column.LOGIN: (
        "(?:sis|student|user|campus)?(?:login(?:id|name)?|username|netid|networkid|uniqname|uni"
        "|computingid|userprincipalname|upn|eid|account)"
        "|benutzername|anmeldename|kennung|identifiant|nomdutilisateur|(?:nombrede)?usuario"
    ),
    Column.ID: "(?:sis)?(?:user|u)id",
    Column.NAME: (
        f"{_WHOSE}(?:(?:full|display|real|sortable|complete)?names?(?:originalname)?"
        "|.*(?:(?:last|sur|family)(?:name)?(?:and)?(?:first|given|fore)"
        f"(?:{_AND_MIDDLE})?|(?:first|given|fore)(?:{_AND_MIDDLE}|name)?(?:and)?"
        "(?:last|sur|family))(?:names?)?"
        "|nameof(?:the)?(?:student|member|participant)|student|member|participant|attendee|person|user|who"
        "|nom(?:complet)?|nombres?(?:completo)?|nome(?:completo)?|naam|namn|navn|nimi"
        "|vollstandigername|фио|姓名|氏名|名前|이름)"
    ),
    Column.NICKNAME: f"{_WHOSE}(?:nick|preferred(?:first)?|chosen|short)name",
    Column.GIVEN_NAME: (
        f"{_ANY_PREFIX}(?:first|given|fore)(?:names?|{_AND_MIDDLE})"
        f"|{_WHOSE}(?:(?:name)?(?:first|given)|f(?:name)?"
        "|vornamen?|prenoms?|voornaam|fornamn|fornavn|etunimi|imie|imiona|(?:krestni)?jmeno"
        "|keresztnev|ad|adı|имя|名字?|primeironome)"
    ),
    Column.MIDDLE_NAME: (
        f"{_WHOSE}(?:middle(?:names?)?|additionalname|tussenvoegsel|primerapellido|apellidopaterno)"
    ),
    Column.FAMILY_NAME: (
        f"{_ANY_PREFIX}(?:last|family|sur)names?|{_WHOSE}(?:(?:name)?(?:last|family)|l(?:name)?|sn"
        "|nachname|familienname|nomdefamille|(?:segundo)?apellido(?:s|materno)?|cognome|sobrenome"
        "|apelido|achternaam|efternamn|etternavn|efternavn|sukunimi|nazwisko|prijmeni|vezeteknev"
        "|soyad[iı]?|фамилия|姓氏?|성)"
    ),
    Column.ROLE: "(?:course|user|member|enroll?ment)?(?:roles?|rolle|rol|type)",
    Column.TAKES_PART: "takespart",
    Column.STATUS: (
        f"{_WHOSE}(?:group|membership|enroll?(?:ment)?|enrl|reg(?:istration)?|adddrop|dropadd"
        "|course|class|roster|academic|account|current)*(?:status|state)(?:code|desc(?:ription)?)?"
        "|enroll?ment|registration|adddrop|dropadd|statut|estado|stato|状态"
    ),
    Column.ENROLLED: "(?:is|currently)?(?:enroll?ed|registered)",
    Column.WITHDRAWN: "(?:has|is|date)?(?:dropped|withdrawn|withdrew)(?:on|date)?|dropdate",
    Column.AVAILABLE: "availab(?:le|ility)",
}
# In "Name (First)" the bracket is no mere remark.
_REMARK = re.compile(r"\((?!(?:first|given|last|family)\))[^()]*\)|\[[^][]*]")
_MEANINGS = {column: re.compile(pattern) for column, pattern in _PATTERNS.items()}
_OWN_ADDRESS = re.compile(f"{_WHOSE}e?mail(?:address)?")
_STAFF = re.compile("faculty|staff|lecturer|coordinator|examiner|department|^(?:ta|lab)e?mail")


def meaning_of(heading: str) -> Column | None:
    if "@" in heading or len(heading) > 80:
        return None
    letters = _letters(heading)
    return next((column for column, known in _MEANINGS.items() if known.fullmatch(letters)), None)


def is_own_address(heading: str) -> bool:
    """True of "Email" and "Student Email", where "Office Email" could be anybody's."""
    return bool(_OWN_ADDRESS.fullmatch(_letters(heading)))


def is_staff_address(heading: str) -> bool:
    return bool(_STAFF.search(_letters(heading)))


def _letters(heading: str) -> str:
    bare = _REMARK.sub("", heading.casefold())
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", bare))
    return "".join(filter(str.isalpha, unicodedata.normalize("NFC", unaccented)))
