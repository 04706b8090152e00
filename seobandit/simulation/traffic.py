"""Made-up traffic, as unruly as Search Console's real series."""

import numpy as np

from seobandit.simulation.scenario import Scenario
from seobandit.stats.arrays import Floats
from seobandit.stats.traffic import Traffic

REST_OF_SITE = 20  # the untested pages' traffic, against one test's


def make_traffic(scenario: Scenario, appeal: Floats, rng: np.random.Generator) -> Traffic:
    """A test for each row of `appeal`. The clicks are those that its best variant would win on every day."""
    runs, days = len(appeal), scenario.days
    test = np.repeat(np.arange(runs), scenario.pages)
    site = np.arange(runs) // scenario.tests
    sites = runs // scenario.tests
    dice, shared, sitewide = Dice(len(test), days, rng), Dice(runs, days, rng), Dice(sites, days, rng)
    weekdays = shared.weekdays()[test] + dice.weekdays() / 3
    shocks = sitewide.shocks()[site] * scenario.shocks
    season = shared.unrest()[test] if scenario.pages > 1 else 0

    rank = dice.walk(0.003, 0.015) + dice.swing(0.03, 0.12)
    reach = dice.walk(0.008, 0.03) + dice.swing(0.04, 0.15)
    worthless = np.abs(dice.episodes(every=60, lasting=3, size=0.6))
    pull = dice.between(0.3, 1) * reach - dice.between(0.3, 0.9) * rank + dice.unrest() + season
    common = weekdays + shocks[test] * dice.between(0.7, 1.2)

    size = scenario.clicks_a_day * _page_shares(scenario, runs, rng).reshape(-1, 1)
    usual_clicks = size * _averaging_one(pull + common)
    clicks = rng.poisson(usual_clicks * appeal.max(1)[test, None])
    shown = size / scenario.ctr * _averaging_one(reach + worthless + 0.6 * common)
    impressions = np.maximum(rng.poisson(shown), clicks)
    position = 1 + dice.between(3, 15) * np.exp(rank + rng.normal(size=rank.shape) / np.sqrt(4 + 4 * impressions))

    rest = REST_OF_SITE * scenario.clicks_a_day * np.exp(sitewide.weekdays() + sitewide.unrest() / 2)[site]
    rest_clicks = rng.poisson(rest * np.exp(shocks)).astype(float)
    rest_impressions = rest_clicks + rng.poisson(
        rest * np.exp(0.6 * shocks + sitewide.swing(0.03, 0.1)[site]) / scenario.ctr
    )
    reported = np.where(rng.random((sites, days))[site] < scenario.missing, np.nan, 1.0)
    return Traffic(
        test=test,
        clicks=clicks * reported[test],
        impressions=impressions * reported[test],
        position=np.where(impressions > 0, position, np.nan) * reported[test],
        new_baseline=np.zeros(clicks.shape, bool),
        rest_clicks=rest_clicks * reported,
        rest_impressions=rest_impressions * reported,
    )


def _page_shares(scenario: Scenario, runs: int, rng: np.random.Generator) -> Floats:
    sizes = rng.lognormal(0, 1, (runs, scenario.pages))
    if scenario.giant and scenario.pages > 1:
        sizes[:, 0] = sizes[:, 1:].sum(1)
    by_site = sizes.reshape(-1, scenario.tests * scenario.pages)
    shares: Floats = scenario.tests * by_site / by_site.sum(1, keepdims=True)
    return shares


def _averaging_one(logs: Floats) -> Floats:
    factors: Floats = np.exp(logs)
    factors /= factors.mean(1, keepdims=True)
    return factors


class Dice:
    """Random [series, day] movements on a log scale. Each series gets a strength of its own."""

    def __init__(self, series: int, days: int, rng: np.random.Generator) -> None:
        self._shape, self._rng = (series, days), rng

    def between(self, low: float, high: float) -> Floats:
        return np.exp(self._rng.uniform(np.log(low), np.log(high), (self._shape[0], 1)))

    def jitter(self, low: float, high: float) -> Floats:
        return self.between(low, high) * self._rng.normal(size=self._shape)

    def walk(self, low: float, high: float) -> Floats:
        return self.jitter(low, high).cumsum(1)

    def swing(self, low: float, high: float, kept: float = 0.8) -> Floats:
        swing: Floats = self.jitter(low, high) * np.sqrt(1 - kept**2)
        for day in range(1, self._shape[1]):
            swing[:, day] += kept * swing[:, day - 1]
        return swing

    def weekdays(self) -> Floats:
        week = self.between(0.05, 0.3) * self._rng.normal(size=(self._shape[0], 7))
        return week[:, np.arange(self._shape[1]) % 7]

    def episodes(self, every: float, lasting: float, size: float) -> Floats:
        """Sudden moves that end just as suddenly. `every` and `lasting` are mean numbers of days."""
        series, start = np.nonzero(self._rng.random(self._shape) < 1 / every)
        end = np.minimum(start + self._rng.geometric(1 / lasting, len(start)), self._shape[1])
        heights = self._rng.normal(0, size, len(start))
        steps = np.zeros((self._shape[0], self._shape[1] + 1))
        np.add.at(steps, (series, start), heights)
        np.add.at(steps, (series, end), -heights)
        return steps.cumsum(1)[:, :-1]

    def unrest(self) -> Floats:
        """What moves clicks with no sign in impressions or position: drift, swings, lasting shifts and wild days."""
        shifts, wild_days = self.episodes(150, 10_000, 0.15), self.episodes(50, 1, 0.5)
        return self.walk(0.006, 0.035) + self.swing(0.02, 0.12) + self.jitter(0.02, 0.12) + shifts + wild_days

    def shocks(self) -> Floats:
        """Holidays, and updates at Google that last."""
        return self.episodes(30, 6, 0.3) + self.episodes(80, 10_000, 0.2)
