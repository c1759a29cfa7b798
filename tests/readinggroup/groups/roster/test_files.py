import io
import zipfile

import pytest
from django.core.exceptions import ValidationError

from readinggroup.groups.roster.entries import MAX_SIZE
from readinggroup.groups.roster.files import text_of_file
from readinggroup.groups.roster.reading import read_roster

ZOE = {"A1": "Name", "B1": "Email", "A2": "Lind, Zoë", "B2": "zoe@example.org"}


def workbook(*sheets):
    numbers = range(1, len(sheets) + 1)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        listed = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
        archive.writestr(
            "xl/workbook.xml",
            '<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/'
            f'relationships"><sheets>{listed}</sheets></workbook>',
        )
        link = '<Relationship Id="r{0}" Type="{1}" Target="{2}"/>'
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
        links = "".join(link.format(n, f"{kinds}worksheet", f"worksheets/{n}.xml") for n in numbers)
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        root = link.format(0, f"{kinds}officeDocument", "xl/workbook.xml")
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        for number, sheet in zip(numbers, sheets, strict=True):
            cells = "".join(
                f'<row><c r="{place}" t="inlineStr"><is><t>{text}</t></is></c></row>'
                for place, text in sheet.items()
            )
            archive.writestr(
                f"xl/worksheets/{number}.xml",
                f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
            )
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "name,email\nZoë Lind,zoe@example.org".encode("utf-8-sig"),
        "name,email\nZoë Lind,zoe@example.org".encode(),
        "name;email\nZoë Lind;zoe@example.org".encode("cp1252"),
        '"Name"\t"Email"\r\n"Zoë Lind"\t"zoe@example.org"'.encode("utf-16"),
        b"<table><tr><th>Name<th>Email<tr><td>Lind,Zo&euml;<td><a>zoe@example.org</a></table>",
        workbook({"A1": "Read me first"}, ZOE),
    ],
    ids=["bom", "utf-8", "windows", "utf-16", "web page", "second sheet"],
)
def test_a_file_is_read_by_what_it_holds(content):
    [person] = read_roster(text_of_file(content)).people.values()
    assert (person.name, person.email) == ("Zoë Lind", "zoe@example.org")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Søren Åberg", "Siobhán O’Neill", "Ana Muñoz"]),
        ("cp1252", ["Zoë Smith", "Niccolò Rossi"]),
        ("cp1252", ["Anaïs Noël", "Inês Simões", "Ömer Çelik"]),
        ("cp1250", ["Jiří Dvořáček", "Lucie Šťastná"]),
        ("cp1250", ["Győző Szűcs"]),
        ("mac-roman", ["Jürgen Möller", "Käthe Schäfer"]),
        ("cp850", ["Jürgen Möller", "Käthe Schäfer"]),
        ("cp1251", ["Ирина Соколова"]),
        ("cp932", ["山田 花子"]),
        ("big5", ["陳美玲", "林志明"]),
    ],
)
def test_a_short_list_in_an_old_encoding_keeps_its_names(encoding, names):
    rows = [f"{name},Physics,p{number}@example.org" for number, name in enumerate(names)]
    text = "\r\n".join(["Name,Department,Email", *rows])
    assert text_of_file(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "content",
    [b"%PDF-1.7 zoe@example.org", b"PK\x03\x04 cut short", workbook(ZOE | {"XFD1048576": "x"})],
    ids=["pdf", "broken", "far corner"],
)
def test_other_files_are_refused(content):
    with pytest.raises(ValidationError, match="Save it as CSV"):
        text_of_file(content)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(ValidationError, match="5 MB"):
        text_of_file(b"a" * (MAX_SIZE + 1))
