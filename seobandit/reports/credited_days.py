"""A test's days, and which variant each one counted for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, groupby, pairwise

import numpy as np
from sqlalchemy.orm import Session, defer, lazyload

from seobandit.basics import clock
from seobandit.basics.long_work import batches
from seobandit.policy.credit import credit_days
from seobandit.policy.facts import NOBODY
from seobandit.reports.loading import TESTS_A_QUERY, load_tests
from seobandit.reports.standing import Standing
from seobandit.settings.model import Settings
from seobandit.stats.arrays import Floats, Ints
from seobandit.store.record import Record, load_record
from seobandit.store.tests import Period, Test

# For crediting days.
NOT_NEEDED = defer(Test.figures), defer(Test.forecast), defer(Test.likelihood), lazyload(Test.orders)


@dataclass(frozen=True)
class PeriodTotals:
    url: str
    period: Period | None  # None for the days before the test
    variant: int | None  # None for a text that is not in the test
    first_day: date | None  # with the next, the days that counted; None if none has
    last_day: date | None
    days: int
    impressions: int
    clicks: int


@dataclass(frozen=True)
class VariantTotals:
    variant: int
    days: int
    impressions: int
    clicks: int
    position: float


@dataclass(frozen=True)
class CreditedDays:
    """Arrays are [page, day], and NaN where a day was not read."""

    first_day: date
    start: int  # the column of the test's first day
    variants: int
    clicks: Floats
    impressions: Floats
    position: Floats
    credited: Ints

    def day(self, column: int) -> date:
        return self.first_day + timedelta(int(column))

    def column(self, day: date) -> int:
        return (day - self.first_day).days

    def variant_totals(self) -> Iterator[VariantTotals]:
        """For the days since the test began, so that the variants' totals can be compared."""
        during = np.arange(self.credited.shape[1]) >= self.start
        for variant in range(self.variants):
            counted = (self.credited == variant) & during
            if impressions := int(self.impressions[counted].sum()):
                position = float(np.nansum((self.position * self.impressions)[counted])) / impressions
                yield VariantTotals(
                    variant, int(counted.any(0).sum()), impressions, int(self.clicks[counted].sum()), position
                )


@dataclass(frozen=True)
class DaysOfATest(CreditedDays):
    test: Test

    def periods(self) -> Iterator[PeriodTotals]:
        for row, member in enumerate(self.test.members):
            counted, periods = np.flatnonzero(self.credited[row] != NOBODY), member.counted_periods
            columns = counted.tolist()
            impressions = self.impressions[row, counted].astype(int).tolist()
            clicks = self.clicks[row, counted].astype(int).tolist()
            bounds = [0, *self._first_places(periods, columns), len(columns)]
            for period, (start, end) in zip([None, *periods], pairwise(bounds), strict=True):
                first, last = (self.day(columns[start]), self.day(columns[end - 1])) if start < end else (None, None)
                totals = end - start, sum(impressions[start:end]), sum(clicks[start:end])
                yield PeriodTotals(member.page.url, period, period.variant if period else 0, first, last, *totals)

    def _first_places(self, periods: Sequence[Period], columns: list[int]) -> list[int]:
        """Where each period starts in `columns`. A day belongs to the last period that Google had crawled by then."""
        places = [len(columns)]
        for period in reversed(periods):
            since = self.test.started_at if period.opening else period.crawled_at
            place = bisect_left(columns, self.column(clock.pacific_day(since))) if since else len(columns)
            places.append(min(place, places[-1]))
        return places[:0:-1]


def histories(session: Session, settings: Settings, standings: Sequence[Standing]) -> Iterator[DaysOfATest]:
    return chain.from_iterable(histories_in_batches(session, settings, standings))


def histories_in_batches(
    session: Session, settings: Settings, standings: Sequence[Standing]
) -> Iterator[list[DaysOfATest]]:
    """A few tests of one site at a time, so that memory stays flat. A batch's arrays cover the same days."""
    freezes = {site.property: site.freezes for site in settings.sites}
    for _, of_site in groupby(sorted(standings, key=lambda test: test.site_id), lambda test: test.site_id):
        for ids in batches([test.id for test in of_site], TESTS_A_QUERY):
            tests = load_tests(session, ids, *NOT_NEEDED)
            yield list(_by_test(load_record(session, tests, freezes[tests[0].site.property])))


def _by_test(record: Record) -> Iterator[DaysOfATest]:
    credited, first_row = credit_days(record.facts).variant, 0
    for test in record.tests:
        rows = slice(first_row, first_row + len(test.members))
        first_row = rows.stop
        clicks, impressions, position = record.read[:, rows]
        start, variants = (clock.pacific_day(test.started_at) - record.first_day).days, len(test.variants)
        yield DaysOfATest(record.first_day, start, variants, clicks, impressions, position, credited[rows], test)
