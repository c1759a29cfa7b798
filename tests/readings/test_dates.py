from datetime import UTC, date, datetime, time, timedelta

from hypothesis import given
from hypothesis import strategies as st

from readinggroup.groups.models import Group, Step
from readings import dates

# Between them: clocks that change at 2 am, at midnight, by half an hour, and never.
ZONES = [
    "America/New_York",
    "Europe/London",
    "America/Santiago",
    "Australia/Lord_Howe",
    "Asia/Kathmandu",
]

groups = st.builds(
    Group,
    time_zone=st.sampled_from(ZONES),
    weekday=st.integers(0, 6),
    hour=st.builds(time, st.integers(0, 23), st.sampled_from([0, 30])),
    claim_days_before=st.integers(0, 14),
    commentary_days_before=st.integers(0, 7),
    reflection_days_after=st.integers(0, 7),
)
moments = st.integers(0, 2 * 365 * 48).map(
    lambda halves: datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * halves)
)
steps = st.sampled_from(Step)


def test_sunday_evenings_in_new_york_keep_their_hour_across_the_clock_change():
    zone = Group(time_zone="America/New_York").zone
    assert dates.at(date(2027, 3, 7), time(18), zone) == datetime(2027, 3, 7, 23, tzinfo=UTC)
    assert dates.at(date(2027, 3, 14), time(18), zone) == datetime(2027, 3, 14, 22, tzinfo=UTC)


def test_an_hour_that_the_clocks_skip_becomes_the_hour_after():
    zone = Group(time_zone="America/New_York").zone
    assert dates.at(date(2027, 3, 14), time(2, 30), zone).astimezone(zone).time() == time(3, 30)


@given(groups, moments)
def test_the_usual_day_is_the_very_next_one_on_the_groups_weekday(group, now):
    day = dates.usual_day(group, now)
    assert day.weekday() == group.weekday
    assert dates.at(day - dates.WEEK, group.hour, group.zone) <= now
    assert now < dates.at(day, group.hour, group.zone)


@given(groups, steps, moments)
def test_a_usual_deadline_ends_its_day_and_never_crosses_the_meeting(group, step, meets_at):
    due = dates.usual_deadline(group, step, meets_at)
    assert dates.fits(step, due, meets_at)
    assert due == meets_at or due.astimezone(group.zone).time() == time(23, 59)


@given(groups, moments, moments, st.integers(-500, 500))
def test_a_deadline_stays_on_its_side_of_a_meeting_that_moves(group, old, new, hours):
    moved = dates.follow(old + timedelta(hours=hours), old, new, group.zone)
    assert (moved < new, moved > new) == (hours < 0, hours > 0)


@given(groups, st.dates(date(2027, 1, 1), date(2028, 12, 31)), st.integers(-300, 300))
def test_a_deadline_keeps_its_hour_across_clock_changes(group, day, days):
    def noon(offset):
        return dates.at(day + timedelta(days=offset), time(12), group.zone)

    assert dates.follow(noon(-3), noon(0), noon(days), group.zone) == noon(days - 3)
