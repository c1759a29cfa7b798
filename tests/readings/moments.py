from datetime import UTC, datetime
from zoneinfo import ZoneInfo

NEW_YORK = ZoneInfo("America/New_York")


def new_york(text):
    return datetime.fromisoformat(text).replace(tzinfo=NEW_YORK).astimezone(UTC)


# A Monday morning, two weeks before New York's clocks go forward.
NOW = new_york("2027-03-01 09:00")
