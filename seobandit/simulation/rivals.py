"""What people do instead. None of them asks when Google crawled, and most take a group for one big page."""

import numpy as np
lazy from scipy.special import stdtr

from seobandit.simulation.world import StrategyResult, World
from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.beta import chance_best

DAYS_A_WEEK = 7
SURE = 0.95
BEFORE_AFTER_DAYS = 28
PAGE_SPLIT_DAYS = 42


class RawTotals:
    """Clicks and impressions, each day credited to the variant that was on the site."""

    def __init__(self, world: World, days_before: int = 0) -> None:
        self._world, self._runs = world, np.arange(world.test[-1] + 1)
        self._totals = np.zeros((2, len(self._runs), world.scenario.variants))
        self._waiting = {
            day: np.zeros_like(self._runs) for day in range(max(0, world.today - days_before), world.today)
        }

    def show(self, variant: Ints, days: int, ignored_days: int = 0) -> None:
        """Keeps a variant on every page of each run, though not beyond the deadline."""
        world = self._world
        world.live = variant[world.test]
        for day in range(min(days, world.days_left)):
            if day >= ignored_days:
                self._waiting[world.today] = variant
            world.pass_day()
        traffic = world.reported()
        for day in [day for day in self._waiting if day < traffic.clicks.shape[1]]:
            by_page = np.reshape([traffic.clicks[:, day], traffic.impressions[:, day]], (2, len(self._runs), -1))
            self._totals[:, self._runs, self._waiting.pop(day)] += np.nansum(by_page, 2)

    def betas(self, weight: Floats | float = 1) -> tuple[Floats, Floats]:
        clicks, impressions = self._totals * weight
        return 1 + clicks, 1 + impressions - clicks

    def leader(self) -> Ints:
        clicks, impressions = self._totals
        return np.asarray((clicks / np.maximum(impressions, 1)).argmax(1))

    def sure(self) -> Bools:
        """Whether the usual significance calculator is 95% sure of the leader."""
        p_best = chance_best(*self.betas(), np.ones(self._totals.shape[1:], bool))
        return np.asarray((p_best[self._runs, self.leader()] >= SURE) & self._totals[1].all(1))

    def outcome(self) -> StrategyResult:
        return _outcome(self._world, self.leader(), self.sure())


def textbook_thompson(world: World) -> StrategyResult:
    """One Beta a variant on raw totals, a draw a week, and a stop at 95%."""
    totals = RawTotals(world)
    kept, sure = totals.leader(), totals.sure()
    days = np.zeros_like(kept)
    while world.days_left:
        totals.show(np.where(sure, kept, world.rng.beta(*totals.betas()).argmax(1)), period(world))
        kept, days = np.where(sure, kept, totals.leader()), np.where(sure, days, world.age)
        sure |= totals.sure()
    return _outcome(world, kept, sure, days)


def even_rotation(world: World) -> StrategyResult:
    """A fortnight each in turn, less its first week. Weekly turns would mostly credit the variant before."""
    totals, days = RawTotals(world), max(2 * DAYS_A_WEEK, period(world))
    while world.days_left:
        turn = (world.age // days + 1) % world.scenario.variants
        totals.show(np.full_like(totals.leader(), turn), days, ignored_days=DAYS_A_WEEK)
    return totals.outcome()


def before_and_after(world: World) -> StrategyResult:
    """Each challenger gets four weeks, and is compared with the four weeks before the test."""
    totals, challengers = RawTotals(world, BEFORE_AFTER_DAYS), world.scenario.variants - 1
    days = min(BEFORE_AFTER_DAYS, max(1, world.days_left // challengers))
    for challenger in range(1, challengers + 1):
        totals.show(np.full_like(totals.leader(), challenger), days)
    return totals.outcome()


def page_split(world: World, days: int = PAGE_SPLIT_DAYS) -> StrategyResult:
    """Pages are dealt evenly in order of traffic and stay put; judged by difference in differences on clicks."""
    scenario, start = world.scenario, world.today
    shape = (world.test[-1] + 1, scenario.pages)
    before = np.nansum(world.reported().clicks[:, -PAGE_SPLIT_DAYS:], 1).reshape(shape)
    rounds = world.rng.random((shape[0], scenario.pages // scenario.variants + 1, scenario.variants)).argsort(2)
    dealt = np.take_along_axis(rounds.reshape(shape[0], -1), (-before).argsort(1).argsort(1), 1)
    world.live = dealt.ravel()
    for _ in range(min(days, world.days_left)):
        world.pass_day()
    after = np.nansum(world.reported().clicks[:, start + DAYS_A_WEEK :], 1).reshape(shape)

    # Weighted least squares on each page's log change, allowing for counting noise and a 20% swing.
    change, weight = np.log((after + 0.5) / (before + 0.5)), 1 / (1 / (after + 0.5) + 1 / (before + 0.5) + 0.2**2)
    weights = weight[..., None] * (dealt[..., None] == np.arange(scenario.variants))
    total = weights.sum(1) + 1e-12
    mean = (weights * change[..., None]).sum(1) / total
    freedom = max(1, scenario.pages - scenario.variants)
    scatter = (weight * (change - np.take_along_axis(mean, dealt, 1)) ** 2).sum(1) / freedom
    runs, leader = np.arange(shape[0]), np.where(weights.any(1), mean, -np.inf).argmax(1)
    error = np.sqrt(scatter * (1 / total[runs, leader] + 1 / total[:, 0])) + 1e-12
    significant = stdtr(freedom, (mean[runs, leader] - mean[:, 0]) / error) >= (1 + SURE) / 2
    return _outcome(world, leader, significant & (scenario.pages > scenario.variants))


def period(world: World) -> int:
    return max(DAYS_A_WEEK, world.scenario.least_days)


def _outcome(world: World, kept: Ints, sure: Bools, days: Ints | None = None) -> StrategyResult:
    """Publishes what each run keeps, and waits for the deadline."""
    days = np.full_like(kept, world.age) if days is None else days
    world.live = kept[world.test]
    while world.days_left:
        world.pass_day()
    return StrategyResult(kept[world.test], (sure & (kept > 0))[world.test], days[world.test])
