"""`analyze --out`: the report's cards and charts, for tests that are in no database."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from pathlib import Path

import numpy as np

from seobandit.analysis.analyze import Analysis
from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.policy.facts import NOBODY
from seobandit.reports import charts
from seobandit.reports.credited_days import CreditedDays, PeriodTotals
from seobandit.reports.exhibits import Exhibits, event_marks
from seobandit.reports.report import save_text
from seobandit.reports.standing import Standing, by_importance
from seobandit.reports.templates import Templates
from seobandit.search_console.updates import events_between
from seobandit.settings.model import Settings
from seobandit.store.tests import Period

PAGES_WITH_CHARTS = 100


def write_analysis(analysis: Analysis, path: Path, settings: Settings | None = None) -> None:
    """Settings add the agency's name, its templates, and the Google updates that seobandit has read."""
    if not analysis.has_variants:
        raise UserError(analysis.notes[-1])
    tests = by_importance(analysis.standings)
    at_google = [mark for event in events_between(settings, date.min, date.max) for mark in event_marks(event)]
    evidence = {
        test.name: _exhibits(test, analysis.days.get(test.name), at_google) for test in tests[:PAGES_WITH_CHARTS]
    }
    html = Templates(settings.report.templates if settings else None).render(
        "report/analysis.html",
        agency=settings.report.agency if settings else "",
        day=clock.today(),
        analysis=analysis,
        tests=tests,
        evidence=evidence,
    )
    save_text(path, html)


def _exhibits(test: Standing, days: CreditedDays | None, at_google: Sequence[charts.Mark]) -> Exhibits:
    posteriors = charts.posteriors(test) if test.measured and not test.tests_titles else None
    of_totals = Exhibits(None, None, posteriors, marks=[], totals=[], periods=[], more_periods=False)
    if not days or not (span := charts.span_of(days)):
        return of_totals
    marks = sorted(filter(span.holds, at_google), key=lambda mark: mark.first_day)
    return replace(
        of_totals,
        daily_ctr=charts.daily_ctr(days, span, marks, of_clicks=test.tests_titles),
        marks=marks,
        totals=list(days.variant_totals()),
        periods=list(_periods(test, days)),
    )


def _periods(test: Standing, days: CreditedDays) -> Iterator[PeriodTotals]:
    """Each run of days that counted for one variant."""
    credited = days.credited[0].tolist()
    counted = np.flatnonzero(days.credited[0] != NOBODY).tolist()
    for variant, run in groupby(counted, lambda column: credited[column]):
        columns = list(run)
        first, last = days.day(columns[0]), days.day(columns[-1])
        impressions, clicks = int(days.impressions[0, columns].sum()), int(days.clicks[0, columns].sum())
        yield PeriodTotals(test.name, Period(variant=variant), variant, first, last, len(columns), impressions, clicks)
