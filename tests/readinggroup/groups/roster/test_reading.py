import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from readinggroup.groups.roster.reading import read_roster
from readinggroup.spreadsheets import to_csv

BOTH = [("Zoë Lind", "zoe@example.org"), ("Tom de Wit", "tom@example.org")]
NAMELESS = [("", "zoe@example.org"), ("", "tom@example.org")]


def people(text, **options):
    return [(person.name, person.email) for person in read_roster(text, **options).people.values()]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Lind <zoe@example.org>, Tom de Wit <Tom@Example.org>",
        'To: "Lind, Zoë" <zoe@example.org>,\nCc: "de Wit, Tom" <tom@example.org>',
        "Lind, Zoë <zoe@example.org>; de Wit, Tom <tom@example.org>;",
        "Zoë Lind <zoe@example.org>, Tom\n de Wit <tom@example.org>",
        "Zoë Lind\n<zoe@example.org>, Tom de Wit\n<tom@example.org>",
        "Zoë Lind\nzoe@example.org\n\nTom de Wit\ntom@example.org",
        "zoe@example.org (Zoë Lind), tom@example.org (Tom de Wit)",
        "Zoë Lind (zoe@example.org) and Tom de Wit (tom@example.org).",
        "1. Zoë Lind - zoe@example.org\n2) Tom de Wit: tom@example.org",
        "zoe@example.org Zoë Lind\rtom@example.org Tom de Wit",
        "=?utf-8?q?Zo=C3=AB_Lind?= <zoe@example.org>, 'Tom de Wit' <mailto:tom@example.org>",
        "Zoë Lind <zoe@example.org<mailto:zoe@example.org>>, Tom de Wit <tom@example.org>",
        "Zoë\tLind\tzoe@example.org\nTom\tde Wit\ttom@example.org",
        "17;zoe@example.org;Lind, Zoë;Physics\n18;tom@example.org;de Wit, Tom;Law",
        "Zoë Lind, zoe@example.org, Tom de Wit, tom@example.org",
        "|Name|Mail|\n|--|--|\n| Zoë Lind | zoe@example.org |\n| Tom de Wit | tom@example.org |",
        "\ufeffNAME , E-Mail\r\n\r\nZoë Lind , zoe@example.org\r\n,\r\nTom de Wit,tom@example.org",
        "sep=;\nName;Vorname;E-Mail-Adresse\nLind;Zoë;zoe@example.org\nde Wit;Tom;tom@example.org",
        "Nom,Prénom,Courriel\nLind,Zoë,zoe@example.org\nde Wit,Tom,tom@example.org",
        "Nombre,Apellido(s),Correo\nZoë,Lind,zoe@example.org\nTom,de Wit,tom@example.org",
        "Course,Speaker,Mail\nA B,Zoë Lind,zoe@example.org\nA B,Tom de Wit,tom@example.org",
        "Group Email [Required],Member Email,Member Name\n"
        "lab@example.org,zoe@example.org,Zoë Lind\nlab@example.org,tom@example.org,Tom de Wit",
        "Név,Cím\nZoë Lind,zoe@example.org\nTom de Wit,tom@example.org",
        "name,email\nLind, Zoë,zoe@example.org\nde Wit, Tom,tom@example.org",
        "Teacher:,prof@example.org\n\nStudent,Advisor email,Email status,Email\n"
        '"Lind, Zoë",prof@example.org,ok,zoe@example.org\n'
        '"de Wit, Tom",prof@example.org,ok,tom@example.org\nTotal,,,',
        "Given Name,Additional Name,Family Name,E-mail 1 - Type,E-mail 1 - Value,E-mail 2 - Value\n"
        "Zoë,,Lind,Work,zoe@example.org ::: z@example.com,\nTom,de,Wit,,,tom@example.org",
        *(
            f"{headings},Email\nZoë,Lind,zoe@example.org\nTom,de Wit,tom@example.org"
            for headings in (
                "Name (First),Name (Last)",
                "Name - First,Name - Last",
                "RecipientFirstName,RecipientLastName",
                "Preferred First Name,Surname/Family Name",
                "givenName,sn",
                "Jméno,Příjmení",
            )
        ),
        "Nombre,Primer apellido,Segundo apellido,Correo\n"
        "Zoë,Lind,,zoe@example.org\nTom,de,Wit,tom@example.org",
        "User,Full Name,Email\nzl,Zoë Lind,zoe@example.org\n17,Tom de Wit,tom@example.org",
        "email,name\nzoe@example.org,Lind, Zoë\ntom@example.org,Tom de Wit",
        'Name,Email\n="Zoë Lind",="zoe@example.org"\nTom de Wit,tom@example.org (preferred)',
        "Name,Email\n,Zoë Lind (zoe@example.org)\nTom de Wit <tom@example.org>",
        "| # | Name | Lab | Email |\n|-|-|-|-|\n| 1 | Zoë Lind | MIT | zoe@example.org |\n"
        "| 2 | Tom de Wit | UCL | tom@example.org |",
        "Zoë Lind\nPostdoc\nzoe@example.org\n\nTom de Wit\nReader\ntom@example.org",
        "Name: Zoë Lind\nEmail: zoe@example.org\nName: Tom de Wit\nEmail: tom@example.org",
        "zoe at example.org (Zoë Lind)\ntom at example.org (Tom de Wit)",
        "BEGIN:VCARD\nFN;ENCODING=QUOTED-PRINTABLE:Zo=C3=AB Lind\nEMAIL:zoe@exam\n ple.org\n"
        "END:VCARD\nBEGIN:VCARD\nFN:Al\nEND:VCARD\nBEGIN:VCARD\nFN:de Wit\\, Tom\n"
        "item1.EMAIL;type=WORK:tom@example.org\nEMAIL:t@example.com\nEND:VCARD",
        "Email,Name,What is your name?,Your email\n"
        "anonymous,,Zoë Lind,zoe@example.org\nanonymous,,Tom de Wit,tom@example.org",
    ],
)
def test_the_same_two_people_are_found_however_they_are_listed(text):
    assert people(text) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "zoe@example.org tom@example.org",
        "Email\nzoe@example.org\u200b\ntom@example.org\nZOE@example.org",
        "'zoe@example.org' <zoe@example.org>; 'tom@example.org'",
        "[zoe@example.org](mailto:zoe@example.org), tom@example.org.",
    ],
)
def test_bare_addresses_have_no_name(text):
    assert people(text) == NAMELESS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zoe\ntom", NAMELESS),
        ("NetID\nZOE\nTOM", NAMELESS),
        ("Zoë Lind\tzoe\tStudent\nTom de Wit\ttom\tStudent", BOTH),
        ("Last Name,First Name,Username\nLind,Zoë,#zoe\nde Wit,Tom,#tom\nX,Y,x_previewuser", BOTH),
        ("Name,User ID\nZoë Lind,zoe\nTom de Wit,tom", BOTH),
        (
            'Student,SIS User ID,SIS Login ID\n  Points Possible,,\n"Lind, Zoë",A1,zoe\n'
            f'"de Wit, Tom",A2,tom\n"Student, Test",,{"0a" * 20}',
            BOTH,
        ),
    ],
)
def test_logins_need_a_domain(text, expected):
    assert people(text) == []
    assert read_roster(text).needs_domain
    assert people(text, domain="@Example.org") == expected


def test_unknown_headings_are_not_taken_for_logins():
    text = "identifier,handle\nzoe@example.org,\ntom"
    assert people(text, domain="example.org") == NAMELESS


def test_prose_is_not_taken_for_logins():
    assert people("Dear all,\nPlease read, think, and write.\nSee you!", domain="example.org") == []


def test_a_double_given_name_keeps_its_family_name_among_split_names():
    text = "Zoë\tLind\ta@example.org\nMary Ann\tLi\tb@example.org\nTom\tWit\tc@example.org"
    assert [name for name, _ in people(text)] == ["Zoë Lind", "Mary Ann Li", "Tom Wit"]


def test_a_papers_shorthand_for_addresses_invites_no_wrong_one():
    assert people("{zoe,tom}@example.org") == []


def test_a_domain_must_be_one():
    with pytest.raises(ValidationError, match="after the @"):
        read_roster("zoe", domain="http://example")


def test_each_skipped_line_has_its_number_and_reason():
    roster = read_roster(
        "Spring term\nName,Email,Status\nZoë,zoe@example.org,\nAl,,\nBo,bo@example,\n"
        "Cy,cy@example.org,Dropped\nZ,ZOE@example.org,"
    )
    assert [(skipped.line, skipped.reason) for skipped in roster.skipped] == [
        (1, "It is above the column headings."),
        (4, "It has no address."),
        (5, "“bo@example” is not a mail address."),
        (6, "Marked “Dropped”."),
        (7, "zoe@example.org is listed more than once."),
    ]


def test_a_recipient_without_an_address_is_reported():
    roster = read_roster("Zoë <zoe@example.org>; Kim, Al; Tom <tom@example.org>; Bo Li")
    assert [person.name for person in roster.people.values()] == ["Zoë", "Tom"]
    assert [skipped.text for skipped in roster.skipped] == ["Kim, Al", "Bo Li"]


def test_teachers_and_listeners_owe_nothing():
    roster = read_roster("email,role\na@example.org,Instructor\nb@example.org,Student")
    assert [person.takes_part for person in roster.people.values()] == [False, True]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("King, Jr., Al", "Al King Jr."),
        ("Zoë Lind, PhD", "Zoë Lind, PhD"),
        ("Lind, Zoë (she/her)", "Zoë Lind (she/her)"),
        ("Li, Ma", "Ma Li"),
        ("., Sukarno", "Sukarno"),
    ],
)
def test_names_are_put_in_speaking_order(written, said):
    assert people(f'"{written}" <a@example.org>') == [(said, "a@example.org")]


def test_an_open_quotation_mark_is_refused_rather_than_swallowing_people():
    with pytest.raises(ValidationError, match="line 2"):
        read_roster('name,email\n"Zoë,zoe@example.org\nTom,tom@example.org')


def test_five_thousand_people_are_the_limit():
    line = ", ".join(f"Person Name <p{number}@example.org>" for number in range(5000))
    assert len(people(line)) == 5000
    with pytest.raises(ValidationError, match="5000 people"):
        read_roster(f"{line}, more@example.org")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"@<>\"',;\t\n ()=?a.\\é", "name", "email", "a@example.org"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        roster = read_roster("".join(pieces), domain="example.org")
    except ValidationError:
        return
    assert all(email.count("@") == 1 and " " not in email for email in roster.people)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.from_regex(r"[A-ZÖ][a-zé'-]{1,8}n [A-Z][a-z]{1,8}n", fullmatch=True), min_size=1)
)
def test_what_is_exported_reads_back(names):
    rows = [(name, f"p{number}@example.org") for number, name in enumerate(names)]
    assert people(to_csv([("name", "email"), *rows])) == rows
