"""The model of a group: pages that share their variants' effects and are compared on the same days.

    log E[clicks] = level[page, day] + day[group, day] + b log impressions + c log position + effect[variant] + noise

A title moves impressions and position itself, so for titles b and c are left out, and its effect
comes on gradually, as rank follows it.

The day term is free, so whatever moves all of a group's pages alike says nothing about a variant. The filter that
follows a page's level also follows its regressors, and a day's evidence is the regression of the surprise in clicks
on the surprise in those. Leaving out the covariances between pages keeps the work linear in pages; that is exact
where their filters have equal gains.

Where one page has nearly all the clicks, the others are too few to compare it with. A yardstick then joins in: a
made-up page that never changes, which makes the day term a random walk and so compares the page with its own past.
"""

import numpy as np

from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.estimate import EFFECT_SD, Estimate
from seobandit.stats.group_levels import Groups, Levels
from seobandit.stats.timing import RankTiming

SLOPES, SLOPE_SD = np.array([0.6, -0.6]), np.array([0.3, 0.4])  # b and c
WILD = 5.0  # the squared surprise, in variances, beyond which a day counts for less
CAUTION = 1.5  # on all but counting noise, since pages also swing for a week or two, which no setting describes
LOPSIDED = 0.75  # of a group's recent clicks on one page
RECENT_KEPT = 0.9  # from day to day
YARDSTICK_CLICKS = 1000.0


class GroupModel:
    """Groups' beliefs, advanced a day at a time. Each group's pages come after its yardstick."""

    def __init__(self, group: Ints, variants: int, titles: bool) -> None:
        self._titles, self._rank = titles, RankTiming(variants, len(group))
        self._real = Groups(group)
        groups = len(self._real.first_page)
        self._groups = Groups(np.insert(group, self._real.first_page, np.arange(groups)))
        self._levels, self._variants = Levels(self._groups), variants
        prior = np.append(np.full(variants, EFFECT_SD), SLOPE_SD) ** -2.0
        self._information = np.tile(np.diag(prior), (groups, 1, 1))
        self._score = np.tile(prior * np.append(np.zeros(variants), SLOPES), (groups, 1))
        self._absorbed = np.zeros((len(prior), len(self._groups.of_page)))  # the regressors' part in each level
        self._day = np.ones(groups)
        self._recent = np.zeros(len(group))
        self._clicks, self._impressions = np.zeros(groups), np.zeros((variants, groups))

    def estimate(self) -> Estimate:
        covariance, effects = np.linalg.inv(self._information), slice(self._variants)
        mean = np.einsum("gij,gj->gi", covariance, self._score)[:, effects]
        base_ctr = (self._clicks + 0.3) / ((self._impressions.T * np.exp(mean)).sum(1) + 10)
        return Estimate(mean, covariance[:, effects, effects], base_ctr)

    def advance(self, clicks: Floats, impressions: Floats, position: Floats, fresh: Bools, shares: Floats) -> None:
        """Learns one day. `shares` is [variant, page], NaN where the day counts for nobody."""
        real, firsts = self._real, self._real.first_page
        self._levels.drift(np.insert(fresh, firsts, False))
        counted = (impressions > 0) & np.isfinite(clicks + shares[0])
        if self._titles:
            shares = np.einsum("vtp,t->vp", self._rank.follow(shares), self._rank.chances)
        lopsided = np.maximum.reduceat(self._recent, firsts) > LOPSIDED * (real.total(self._recent) + 1)
        clicks = np.where(counted, clicks, 0)
        self._recent = RECENT_KEPT * self._recent + clicks
        if not counted.any():
            return
        self._clicks += real.total(clicks)
        self._impressions += real.total(np.where(counted, shares * impressions, 0))
        drivers = np.ones((2, len(clicks))) if self._titles else np.stack([impressions, position])
        regressors = np.vstack([shares, np.log(np.where(drivers > 0, drivers, np.nan))])
        measured = lopsided & (real.total(counted) > 0)
        self._compare(
            np.insert(clicks, firsts, YARDSTICK_CLICKS * measured),
            np.insert(regressors, firsts, 0, axis=1),
            np.insert(counted, firsts, measured),
        )

    def _compare(self, clicks: Floats, regressors: Floats, counted: Bools) -> None:
        levels, total, group = self._levels, self._groups.total, self._groups.of_page
        change = np.where(counted & np.isfinite(regressors), regressors - self._absorbed, 0)
        estimate = np.linalg.solve(self._information, self._score[..., None])[..., 0]
        slopes = estimate.T[:, group]
        factor = np.exp((change * slopes).sum(0))

        compared = counted & levels.started
        compared &= total(clicks * compared)[group] > 0  # a day without clicks has nothing to share out
        level, doubt, noise = levels.forecast(compared)
        expected, excess = self._fit_day(clicks * compared, level * factor * compared, doubt + noise)
        variance = doubt + noise + excess
        trust = compared / (1 + expected * CAUTION * variance)
        weight = trust * expected
        change -= (total(change * weight) / np.maximum(total(weight), 1e-300))[:, group]

        information = total(change[:, None] * (change * weight)).T
        self._information += information
        self._score += total(change * trust * (clicks - expected)).T + np.einsum("gij,gj->gi", information, estimate)

        scale, starting = factor * self._day[group], np.flatnonzero(counted & ~levels.started)
        levels.judge(clicks, expected, scale, weight, excess)
        levels.update(clicks, expected, scale, compared, excess)
        levels.start(starting, clicks, scale)
        gain = expected * doubt / (1 + expected * variance)
        gain[starting] = 1
        self._absorbed += gain * change
        levels.multiply(np.exp(gain * (change * slopes).sum(0)))

    def _fit_day(self, clicks: Floats, usual_clicks: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """Fits the day terms. Returns each page's expected clicks, and its excess variance if it went wild."""
        trust: Floats = np.ones(len(clicks))
        excess = np.zeros(len(clicks))
        for step in range(5):
            seen = self._groups.total(trust * clicks)
            np.divide(seen, self._groups.total(trust * usual_clicks), out=self._day, where=seen > 0)
            expected = usual_clicks * self._day[self._groups.of_page]
            spread = 1 + expected * variance
            if step >= 2:  # by now the day term is near enough to tell who strayed
                surprise = 4 * (np.sqrt(clicks + 0.375) - np.sqrt(expected + 0.375)) ** 2  # Anscombe's residual
                excess = np.maximum(surprise / WILD - spread, 0) / (expected + 1e-9)
            trust = 1 / (spread + expected * excess)
        return expected, excess
