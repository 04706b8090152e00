"""The time, and Search Console's Pacific days."""

from datetime import UTC, date, datetime, time
from functools import lru_cache
from zoneinfo import ZoneInfo

PACIFIC = ZoneInfo("America/Los_Angeles")
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


@lru_cache(4096)  # a run's rows share their moments
def pacific_day(moment: datetime) -> date:
    return moment.astimezone(PACIFIC).date()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), PACIFIC).astimezone(UTC)


def days_between(start: datetime, end: datetime) -> int:
    return (pacific_day(end) - pacific_day(start)).days


def today() -> date:
    return pacific_day(now())
