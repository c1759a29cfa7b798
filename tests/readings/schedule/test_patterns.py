from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from readings.schedule.patterns import Repeat, meeting_days, rotate
from readings.schedule.typed_days import Span, read_spans

days = st.dates(date(2027, 1, 1), date(2032, 12, 31))
lengths = st.integers(0, 800).map(timedelta)
JANUARY = date(2027, 1, 10)


@given(st.sampled_from([(Repeat.WEEKLY, 7), (Repeat.FORTNIGHTLY, 14)]), days, lengths)
def test_weekly_patterns_fill_the_term_evenly(pattern, first, length):
    repeat, gap = pattern
    expected = [first + timedelta(n) for n in range(0, length.days + 1, gap)]
    assert meeting_days(repeat, first, first + length) == expected


@given(days, lengths)
def test_a_monthly_pattern_keeps_its_weekday_and_misses_no_month(first, length):
    found = meeting_days(Repeat.MONTHLY, first, first + length)
    assert found[0] == first
    assert timedelta() <= first + length - found[-1] < timedelta(35)
    for earlier, later in pairwise(found):
        assert later.month == earlier.month % 12 + 1
        assert later.weekday() == first.weekday()
        if first.day > 28:
            assert (later + timedelta(7)).month != later.month
        else:
            assert (later.day - 1) // 7 == (first.day - 1) // 7


@given(st.integers(1, 12), st.integers(0, 40))
def test_everyone_takes_turns_in_order(people, weeks):
    turns = rotate(range(people), range(weeks), lambda person, day: False)
    assert list(turns.values()) == [week % people for week in range(weeks)]


@given(st.integers(1, 6), st.sets(st.tuples(st.integers(0, 5), st.integers(0, 19)), max_size=30))
def test_nobody_leads_while_away_and_the_rest_share_evenly(people, away):
    turns = rotate(range(people), range(20), lambda person, day: (person, day) in away)
    for day in range(20):
        present = [person for person in range(people) if (person, day) not in away]
        assert turns.get(day) in (present or [None])
    counts = Counter(turns.values())
    shares = [counts[person] for person in set(range(people)) - {person for person, _ in away}]
    assert max(shares, default=0) - min(shares, default=0) <= 1


@given(
    st.dates(date(2026, 10, 1), date(2027, 8, 31)),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%d %b",
            "%d %B %Y",
            "%b %d",
            "%A, %B %d, %Y",
            "%a %d %b",
            "%d-%b-%y",
        ]
    ),
)
def test_a_date_is_read_however_it_is_spelt(day, spelling):
    assert read_spans(f"{day:{spelling}}: Away", JANUARY) == [Span(day, day, "Away")]


@pytest.mark.parametrize(
    "line",
    [
        "15–19 Mar Spring break",
        "March 15-19, 2027: Spring break",
        "2027-03-15 to 2027-03-19, Spring break",
        "- 15 Mar - 19 Mar\tSpring break",
        "3/15/2027 – 3/19/2027 Spring break",
        "15.3.2027 until 19.3.2027 Spring break",
    ],
)
def test_a_span_is_read_however_it_is_spelt(line):
    spring = Span(date(2027, 3, 15), date(2027, 3, 19), "Spring break")
    assert read_spans(f"\n{line}\r\n\n", JANUARY) == [spring]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3/4/2027", "day first or month first"),
        ("31 Feb", "not a date"),
        ("0001-01-01", "not a date"),
        ("Easter", "does not start with a date"),
        ("19 Mar to 15 Mar", "ends before it starts"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_cause(line, cause):
    with pytest.raises(ValidationError, match=cause):
        read_spans(line, JANUARY)


@given(st.lists(st.sampled_from([*"0139-/., \n–", "Mar", "may", "to", "2027", "Thu", "th"])))
def test_any_text_is_read_or_refused(pieces):
    with suppress(ValidationError):
        assert all(span.first <= span.last for span in read_spans("".join(pieces), JANUARY))
