"""How likely a test is to name a winner, and when, from traffic, noise, pace and the site's prior.

The constants are fitted to replays of the policy, on made-up and real days.
`python -m benchmarks.forecasts` checks them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import ndtr

from seobandit.stats.arrays import Floats
from seobandit.stats.prior import DESCRIPTIONS, TITLES, TYPICAL_CRAWL_GAP, Prior, Start
from seobandit.stats.proof import LEAST_AGE, MARGIN, bar
from seobandit.stats.turns import DAYS_BETWEEN_TITLES, TITLE_COUNTED_DAYS, days_between_pastes

LIFTS = (0.05, 0.10, 0.20)
TYPICAL_NOISE = 0.09
# What a day's variance owes to counting and to noise. A group compares on the same days, so counting costs it less.
COUNTING, NOISE, GROUP_COUNTING, GROUP_NOISE = 2.0, 1.9, 1.1, 1.9
FIRST_ROUND_DAYS = 18  # before there is anything to compare
FIXED_PACE_DAYS = 10  # what a fixed pace costs beyond its length, since a draw that repeats is a whole period lost
TITLE_UNREST = 2.1  # times the noise, since a title test cannot take impressions and position out
RARE_ODDS = 3
SCEPTICISM, TITLE_SCEPTICISM = 1.08, 1.3  # on the lift needed, for the chance that nothing works, and for slow rank
SHORTFALL = 0.014  # of a measured lift, since a trailing original is seldom shown
STEEPNESS = 2.2  # of the chance, as the lift passes the smallest that can be found
STEPS = np.arange(1, 21) / 20  # shares of the deadline


@dataclass(frozen=True)
class Forecast:
    chance: Floats  # [..., lift] that a variant so much better is named winner by the deadline
    weeks: Floats  # [..., lift] by which half of such tests have named it; NaN if that is past the deadline
    smallest_lift: Floats  # [...] that half of tests would find; inf if not even a doubling would be


def forecast(
    clicks_a_day: ArrayLike,
    noise: ArrayLike = TYPICAL_NOISE,
    *,
    variants: ArrayLike = 2,
    deadline_days: ArrayLike = 140,
    titles: bool = False,
    prior: Prior | None = None,
    **pace: ArrayLike,
) -> Forecast:
    """`prior` is what the site has learned. The rest is as for `lift_errors`."""
    error = lift_errors(clicks_a_day, noise, variants=variants, deadline_days=deadline_days, titles=titles, **pace)
    variants, deadline = (np.asarray(value, float)[..., None] for value in (variants, deadline_days))
    needed = _needed(error, bar(variants, STEPS), prior or Prior.at_first(titles), TITLES if titles else DESCRIPTIONS)
    needed = (needed + SHORTFALL) * (TITLE_SCEPTICISM if titles else SCEPTICISM)
    needed = np.where(deadline * STEPS >= LEAST_AGE, needed, np.inf)
    effect = np.log1p(LIFTS)
    found = needed[..., None, :] <= effect[:, None]
    weeks = np.where(found.any(-1), deadline * STEPS[found.argmax(-1)] / 7, np.nan)
    chance = ndtr(STEEPNESS * (np.log(effect) - np.log(needed[..., -1:])))
    smallest = np.where(needed[..., -1] < np.log(2), np.expm1(np.minimum(needed[..., -1], 1)), np.inf)
    return Forecast(chance, weeks, smallest)


def lift_errors(
    clicks_a_day: ArrayLike,
    noise: ArrayLike = TYPICAL_NOISE,
    *,
    variants: ArrayLike = 2,
    pages: ArrayLike = 1,
    crawl_gap: ArrayLike = TYPICAL_CRAWL_GAP,
    least_days: ArrayLike = 0,
    by_hand: ArrayLike = False,
    deadline_days: ArrayLike = 140,
    titles: bool = False,
) -> Floats:
    """[..., step] the standard error of a measured log lift, at each of STEPS.

    `clicks_a_day` is the whole test's, and `variants` counts the original. All arrays broadcast.
    """
    given = clicks_a_day, noise, variants, pages, crawl_gap, least_days, by_hand, deadline_days
    clicks, noise, variants, pages, gap, least, by_hand, deadline = (np.asarray(v, float)[..., None] for v in given)
    least = np.maximum(least, by_hand * days_between_pastes(clicks / pages, deadline, pages > 1))
    period = np.maximum(gap + 4, least + FIXED_PACE_DAYS * (least > 0))
    if titles:
        period = np.maximum(period, np.maximum(gap + TITLE_COUNTED_DAYS, DAYS_BETWEEN_TITLES) + FIXED_PACE_DAYS)
    counting = np.where(pages > 1, GROUP_COUNTING * pages / np.maximum(pages - 1, 1), COUNTING)
    unrest = np.where(pages > 1, GROUP_NOISE / pages, NOISE) * (noise * (TITLE_UNREST if titles else 1)) ** 2
    daily = counting / np.fmax(clicks, 1e-9) + unrest * (period / 10) ** 0.8
    days = np.maximum(deadline * STEPS - FIRST_ROUND_DAYS - gap / 4, 1)
    errors: Floats = np.sqrt(2 * variants * daily / days / (TITLES.trust if titles else 1))
    return errors


def _needed(error: Floats, errors_ahead: Floats, prior: Prior, start: Start) -> Floats:
    """The measured log lift that makes a winner: as one of the site's usual effects, or as one of its rare ones.

    Under a prior N(m, s²), a measurement y counts for k = s² / (s² + error²), and leaves a doubt of error √k.
    """

    def under(mean: float, sd: float) -> Floats:
        counts = sd**2 / (sd**2 + error**2)
        lift: Floats = (MARGIN - (1 - counts) * mean) / counts + errors_ahead * error / np.sqrt(counts)
        return np.maximum(lift, MARGIN)

    mean, sd = prior.of_challenger()
    rare_sd = max(np.sqrt(2) * start.rare_sd, 1.5 * sd)
    usual, rare = sd**2 + error**2, rare_sd**2 + error**2
    # From here on, a measurement is far likelier to be a rare effect than a usual one.
    plainly_rare = np.sqrt(np.log((RARE_ODDS / start.rare_chance) ** 2 * rare / usual) / (1 / usual - 1 / rare))
    needed: Floats = np.minimum(under(mean, sd), np.maximum(under(mean, rare_sd), plainly_rare))
    return needed


def page_noise(clicks: Floats, impressions: Floats) -> Floats:
    """The sd of each page's log clicks over a few days, beyond weekdays, impressions and counting noise.

    Arrays are [page, day]. A short or thin history says little, and gives about TYPICAL_NOISE.
    """

    def wobble(counts: Floats) -> Floats:
        logs = np.log(np.where(seen, counts, np.nan))
        weekly = logs[:, 7:] - logs[:, :-7]
        return np.asarray(np.nan_to_num(weekly[:, 3:] - weekly[:, :-3]) / 2)

    seen = (impressions > 0) & (clicks >= 0)
    days = (seen[:, 10:] & seen[:, 7:-3] & seen[:, 3:-7] & seen[:, :-10]).sum(1)
    moved, reach = wobble(clicks + 0.5), wobble(impressions)
    left = (moved - reach * ((moved * reach).sum(1) / ((reach**2).sum(1) + 0.01))[:, None]) ** 2
    typical = left.sum(1, keepdims=True) / np.maximum(days, 1)[:, None]
    counting = np.where(seen, 1 / (clicks + 0.5), 0).sum(1) / np.maximum(seen.sum(1), 1)
    excess, weight = np.minimum(left, 6 * typical).sum(1) - days * counting, (counting + 0.005) ** -2 / 30_000
    variance = (weight * excess + TYPICAL_NOISE**2) / (weight * days + 1)
    return np.asarray(np.sqrt(np.maximum(variance, 0.02**2)))
