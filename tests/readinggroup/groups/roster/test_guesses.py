"""Lists that can be read in more than one way."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readinggroup.groups.roster.reading import read_roster

from .test_reading import people

ZOE, TOM = ("Zoe Lind", "zoe@example.org"), ("Tom Wit", "tom@example.org")


def at_example(text):
    return text.replace("@", "@example.org")


@pytest.mark.parametrize(
    "text",
    [
        "Zoe Lind\tzoe@\tada@",
        "Zoe Lind, zoe@, ada@",
        "Zoe Lind zoe@ ada@",
        "Zoe;Lind;zoe@;ada@",
        "Zoe Lind\tada@\tzoe@",
        "zoe@\tZoe Lind\tada@",
        "Zoe Lind <zoe@>\tada@",
        "Zoe Lind\tzoe@; ada@",
        "17\tLind, Zoe\tzoe@\tComputer Science\tada@",
        "Zoe Lind\tzoe@\tProf. Ada King\tada@",
        "Name,Email,Second email\nZoe Lind,zoe@,ada@",
        "Zoe Lind\tzoe@\tPhD Student\tada@",
        "Student,Faculty Email,Student Email\nZoe Lind,ada@,zoe@",
        "Name,Office mail,Email\nZoe Lind,ada@,zoe@",
        "Name,Role,Own,Theirs\nZoe Lind,,zoe@,ada@",
    ],
)
def test_of_two_addresses_for_one_name_one_is_taken_as_a_guess(text):
    roster = read_roster(at_example(text))
    [zoe] = roster.people.values()
    assert (zoe.name, zoe.email) == ZOE
    assert "guess" in zoe.remark
    assert list(roster.left_out()) == ["ada@example.org"]


@pytest.mark.parametrize(
    "text",
    [
        "Zoe Lind\ts1@\tada@\nTom Wit\ts2@\tbo@",
        "Zoe Lind\tada@\ts1@\nTom Wit\tada@\ts2@",
        "Zoe Lind,s1@,Ada King,ada@\nTom Wit,s2@,Ada King,ada@",
        "s1@\tada@\ns2@\tada@",
        "Zoe Lind\ts1@\tada@\nTom Wit\ts2@\nKim Park\t\tbo@",
        "Zoe Lind\ts1@\tada@\nZoe Lind\ts1@\tbo@\nTom Wit\ts2@\tcy@",
        "Zoe Lind <s1@> (adviser: ada@)\nTom Wit <s2@>, supervisor: bo@",
        "Zoe Lind\ts1@\tada@\nZoe Lind\ts1@\tbo@\n\ts2@\tcy@",
        '"Lind; Zoe",s1@,ada@\n"Wit,\tTom",s2@,bo@',
        "Name,Lab email,Email\nZoe Lind,ada@,s1@\nTom Wit,ada@,s2@\nKim Park,ada@,",
        "Name,PI email,Email\nZoe Lind,ada@,s1@\nTom Wit,bo@,s2@\nKim Park,cy@,",
        "Student,Faculty Email,Student Email\nZoe Lind,ada@,s1@\nTom Wit,bo@,s2@\nKim Park,cy@,",
        "Zoe Lind\ts1@\tAda King\tada@\tTA\nTom Wit\ts2@\tBo Ray\tbo@\tStudent",
        "Zoe Lind\ts1@\tAda King\tada@\tActive\nTom Wit\ts2@\tBo Ray\tbo@",
    ],
)
def test_a_column_of_advisers_is_left_out(text):
    assert list(read_roster(at_example(text)).people) == ["s1@example.org", "s2@example.org"]


@pytest.mark.parametrize(
    "text",
    [
        "Zoe Lind\tzoe@\tTom Wit\ttom@",
        "Zoe Lind <zoe@>\tTom Wit <tom@>",
        "Zoe Lind; zoe@; Tom Wit; tom@",
        "zoe@, Zoe Lind, tom@, Tom Wit",
        "Zoe Lind zoe@ Tom Wit tom@",
        "Lind, Zoe, zoe@, Wit, Tom, tom@",
    ],
)
def test_a_line_with_a_name_for_each_address_gives_each(text):
    assert people(at_example(text)) == [ZOE, TOM]


@pytest.mark.parametrize(
    "text",
    [
        "a@, b@",
        "a@\tb@\nc@\td@",
        "Zoe Lind <a@>, b@",
        "Zoe Lind, a@, Tom Wit, b@",
        "Zoe, a@, Tom, b@",
        "Team A\ta@\tb@",
        "Students: a@, b@",
        "Please invite a@ b@",
        "Vision, a@, b@, c@, d@",
    ],
)
def test_a_line_that_lists_several_people_gives_them_all(text):
    assert len(people(at_example(text))) == text.count("@")


@pytest.mark.parametrize("separator", ["\t", ", "])
def test_rows_of_two_people_need_no_address_that_spells_a_name(separator):
    text = "Zoe Lind|zl1@|Tom Wit|s2@\nAnn Bo|s3@|Kim Lee|s4@".replace("|", separator)
    names = [name for name, _ in people(at_example(text))]
    assert names == ["Zoe Lind", "Tom Wit", "Ann Bo", "Kim Lee"]


def test_an_adviser_who_is_left_out_keeps_their_name():
    roster = read_roster(at_example("Zoe Lind\ts1@\tAda King\ts9@\tEnrolled"))
    assert roster.left_out()["s9@example.org"].person.name == "Ada King"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Professor,Email\nAda King,s1@", "Ada King"),
        ("Email,Professor\naking@,Ada King", "Ada King"),
        ("Name,Faculty Email\nAda King,s1@", "Ada King"),
        ("Email,Adviser\ns1@,Ada King", ""),
        ("Adviser,Student Email\nAda King,s1@", ""),
    ],
)
def test_a_professors_name_goes_only_with_their_own_address(text, name):
    assert [each for each, _ in people(at_example(text))] == [name]


@pytest.mark.parametrize(
    ("answer", "has_dropped"),
    [
        *((each, True) for each in ("2027-02-01", "1/31/2027", "31.01.27", "12 Dec", "20270112")),
        *((each, True) for each in ("1/3/2027", "3/1/2027", "2027-01-12T09:00Z", "Yes")),
        *((each, False) for each in ("2027-03-01", "12/31/9999", "4 May 2027")),
        *((each, False) for each in ("00/00/0000", "0000-00-00", "1900-01-01", "0.00", "9" * 30)),
        ("9" * 33 + "m1e5", False),
    ],
)
def test_a_drop_date_counts_once_it_has_come(answer, has_dropped, time_machine):
    time_machine.move_to("2027-02-01T12:00Z")
    assert bool(people(at_example(f"Name,Email,Drop Date\nZoe,zoe@,{answer}"))) != has_dropped


def test_two_people_in_one_row_of_a_sheet_are_shown_as_a_guess():
    roster = read_roster(at_example("Zoe Lind\tzoe@\tTom Wit\ttom@"))
    assert "several people on line 1" in roster.people["tom@example.org"].remark


@pytest.mark.parametrize(
    "heading",
    ["Student Status", "Reg Status", "Add/Drop Status", "Enrollment", "Standing", "Role", ""],
)
@pytest.mark.parametrize(
    "status", ["Withdrawn", "DROPPED", "Dropped 12 Jan 2027", "Withdrawn (W)", "Not enrolled"]
)
def test_someone_who_withdrew_is_skipped_under_any_heading(heading, status):
    text = f"Name,Email,{heading}\nZoe Lind,zoe@,Enrolled\nTom Wit,tom@,{status}"
    roster = read_roster(at_example(text))
    assert list(roster.people) == ["zoe@example.org"]
    assert [each.reason for each in roster.skipped] == [f"Marked “{status}”."]


@pytest.mark.parametrize(
    "text",
    [
        "Zoe Lind\tzoe@\tEnrolled\nTom Wit\ttom@\tWithdrawn",
        "Active,Zoe,Lind,zoe@\nDropped,Tom,Wit,tom@",
        "Zoe Lind\tzoe@\tada@\nTom Wit\ttom@\tada@\tWithdrawn",
        "Tom Wit\ttom@\tAda King\tada@\tWithdrawn\nZoe Lind\tzoe@\tBo Ray\tbo@\tEnrolled",
        "Zoe Lind\tzoe@\tEnrolled\tTom Wit\ttom@\tWithdrawn",
        "Zoe Lind <zoe@>\nTom Wit <tom@> - withdrawn",
        "Tom Wit <tom@> (dropped), Zoe Lind <zoe@>",
        "Zoe Lind <zoe@>; Tom Wit (dropped) <tom@>",
        "Zoe Lind\tzoe\tStudent\tEnrolled\nTom Wit\ttom\tStudent\tWithdrawn",
        "Name,Email\nZoe Lind,zoe@\nTom Wit,tom@,Withdrawn",
        "Name,Email,Status,Reg Status\nZoe Lind,zoe@,PhD,RE\nTom Wit,tom@,PhD,W",
        "Name,Email,Dropped?\nZoe Lind,zoe@,No\nTom Wit,tom@,Yes",
        "Name,Email,Drop date\nZoe Lind,zoe@,\nTom Wit,tom@,2026-01-12",
        "Name,Email,Enrolled\nZoe Lind,zoe@,Y\nTom Wit,tom@,N",
    ],
)
def test_someone_who_withdrew_is_skipped_however_the_list_says_so(text):
    roster = read_roster(at_example(text), domain="example.org")
    assert [(each.name, each.email) for each in roster.people.values()] == [ZOE]
    assert "tom@example.org" in roster.left_out()


@pytest.mark.parametrize(
    "text",
    [
        "Zoe\tBot\tzoe@",
        "Zoe Lind\tzoe@\tDropped Pronouns in Dialogue",
        "Name,Email,Notes\nZoe Lind,zoe@,Withdrawn from another course",
        "Name,Email,Payment status\nZoe Lind,zoe@,Cancelled",
        "Name,Email,Status\nZoe Lind,zoe@,Not withdrawn",
        "Name,Email,Quiz 1\nZoe Lind,zoe@,Dropped\nTom Wit,tom@,9.5",
        "Name,Email,Status\nZoe Lind,zoe@,Dropped\nZoe Lind,zoe@,Enrolled",
    ],
)
def test_such_a_word_said_of_something_else_skips_nobody(text):
    roster = read_roster(at_example(text))
    assert "zoe@example.org" in roster.people
    assert not roster.left_out()


@pytest.mark.parametrize(
    "text",
    [
        "Student Last,Student First Middle,Email\nLind,Zoe Ann,zoe@",
        "Surname,First/Middle Name,Email\nLind,Zoe Ann,zoe@",
        "Last Name,First and middle names,Email\nLind,Zoe Ann,zoe@",
        'Last First Middle,Email\n"Lind, Zoe Ann",zoe@',
        "Lind, Zoe Ann, zoe@",
    ],
)
def test_first_and_middle_names_may_share_a_column(text):
    assert people(at_example(text)) == [("Zoe Ann Lind", "zoe@example.org")]


@pytest.mark.parametrize(
    ("text", "name", "takes_part"),
    [
        ("Ta, Linh, linh@", "Linh Ta", True),
        ("Ta, Linh, s1@", "Linh Ta", True),
        ("Ta, Thi Linh, s1@", "Thi Linh Ta", True),
        ("TA,LINH,lta@", "LINH TA", True),
        ("Linh\tTa\ts1@", "Linh Ta", True),
        ("Linh, Ta, lt@", "Linh Ta", True),
        ("Guest, Kim, kim@", "Kim Guest", True),
        ("Ta, Linh, linh@, TA", "Linh Ta", False),
        ("Linh, TA, linh@", "Linh", False),
        ("Linh Vo, Guest, linh@", "Linh Vo", False),
        ("Tutor, Linh, Vo, linh@", "Linh Vo", False),
        ("Linh, Student, linh@", "Linh", True),
    ],
)
def test_a_family_name_is_not_taken_for_a_role(text, name, takes_part):
    [person] = read_roster(at_example(text)).people.values()
    assert (person.name, person.takes_part) == (name, takes_part)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zoe\tTutor\tzoe@\nTom\tStudent\ttom@", [("Zoe", False), ("Tom", True)]),
        ("Guest,Zoe,zoe@\nTA,Tom,tom@", [("Zoe", False), ("Tom", False)]),
        ("Zoe\tTutor\tzoe@\nTom\tWit\ttom@", [("Zoe Tutor", True), ("Tom Wit", True)]),
        ("Linh\tTa\ts1@\nTom Wit\tStudent\ttom@", [("Linh Ta", True), ("Tom Wit", True)]),
    ],
)
def test_the_column_says_whether_a_word_is_a_role(text, expected):
    found = read_roster(at_example(text)).people.values()
    assert [(person.name, person.takes_part) for person in found] == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Zoe, Lind, z1@", "Zoe Lind"),
        ("Zoe, Lind, s1@", "Zoe Lind"),
        ("de Wit, Tom, s1@", "Tom de Wit"),
    ],
)
def test_a_name_keeps_its_order_unless_something_speaks_against_it(text, name):
    assert [each for each, _ in people(at_example(text))] == [name]


def test_addresses_suggest_the_order_of_a_whole_column_unless_it_is_given():
    text = at_example("Lind\tZoe\tzlind@\nde Wit\tTom\ts2@")
    assert read_roster(text).needs_name_order
    assert [name for name, _ in people(text)] == ["Zoe Lind", "Tom de Wit"]
    assert [name for name, _ in people(text, name_order="given")] == ["Lind Zoe", "de Wit Tom"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Last Name,First Name,Email\n王,伟,a@", "王伟"),
        ("名,姓,邮箱\n伟,王,a@", "王伟"),
        ("성,이름,이메일\n김,민수,a@", "김민수"),
        ("First,Last,Email\nさくら,佐々木,a@", "佐々木さくら"),
        ('Name,Email\n"王, 伟",a@', "王伟"),
        ("王\t伟\ta@", "王伟"),
        ("Last,First,Email\n王,Wei,a@", "Wei 王"),
        ("Last,First,Email\nリンド,ゾーイ,a@", "ゾーイ リンド"),
    ],
)
def test_east_asian_names_start_with_the_family_name(text, name):
    assert people(at_example(text)) == [(name, "a@example.org")]


CELLS = ["Zoe Lind", "Ta", "TA", "王", "Withdrawn", "", "17", "zoe", "a@", "b@", "Dr Bo <c@>", '"']


@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=6), max_size=4),
    st.sampled_from(["\t", ",", ", ", ";", " "]),
)
def test_ticking_nothing_else_changes_nothing_and_ticking_all_adds_each_once(rows, separator):
    text = at_example("\n".join(separator.join(row) for row in rows))
    roster = read_roster(text, domain="example.org")
    assert roster.as_chosen(ticked=[], unticked=[]).people == roster.people
    keys = [each.person.key for each in roster.left_out().values()]
    everyone = roster.as_chosen(ticked=keys, unticked=[]).people
    assert list(everyone) == [*roster.people, *roster.left_out()]
