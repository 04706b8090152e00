"""What a test of a page or a group could prove, and when."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from seobandit.advice.forecast_lines import forecast_lines
from seobandit.settings.model import Settings, SiteSettings, SnippetField
from seobandit.stats.forecast import LIFTS, TYPICAL_NOISE, Forecast, forecast
from seobandit.stats.prior import Prior
from seobandit.stats.turns import DAYS_BETWEEN_PASTES
from seobandit.store.learned import crawl_gap_of, prior_of
from seobandit.store.sites import Site
from seobandit.store.tests import Outlook

NO_FORECAST = "There is no forecast: Google has no recent figures for this, or could not be reached."


def outlook_lines(forecast: Sequence[Outlook], is_group: bool) -> list[str]:
    return forecast_lines(forecast, is_group) or [NO_FORECAST]


@dataclass(frozen=True)
class Forecaster:
    """How a site's tests would run. Forecasts are for one challenger."""

    least_days: int
    deadline_days: int
    by_hand: bool
    titles: bool
    prior: Prior
    crawl_gap: float

    def forecast(self, clicks_a_day: ArrayLike, noise: ArrayLike = TYPICAL_NOISE, pages: int = 1) -> Forecast:
        return forecast(clicks_a_day, noise, pages=pages, **vars(self))


def forecaster_for(settings: Settings, site: SiteSettings, stored: Site, field: SnippetField) -> Forecaster:
    by_hand, titles = site.publisher.kind == "manual", field == "title"
    return Forecaster(
        least_days=max(settings.tests.period_days, DAYS_BETWEEN_PASTES * by_hand),
        deadline_days=7 * settings.tests.deadline_weeks,
        by_hand=by_hand,
        titles=titles,
        prior=prior_of(stored, titles),
        crawl_gap=crawl_gap_of(stored),
    )


def outlooks(chances: Sequence[float], weeks: Sequence[float]) -> list[Outlook]:
    return [
        Outlook(lift=lift, chance=chance, weeks=week if math.isfinite(week) else None)
        for lift, chance, week in zip(LIFTS, chances, weeks, strict=True)
    ]
