"""Beta distributions on CTR: the conjugate update, and the chances that follow from it."""

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import betaincc, betaincinv

from seobandit.stats.arrays import Bools, Floats
from seobandit.stats.beliefs import Beliefs

GRID_CELLS = 100_000  # worked on at once, which bounds memory


def from_totals(clicks: ArrayLike, impressions: ArrayLike, prior: tuple[float, float] = (1, 1)) -> Beliefs:
    """Adds [test, variant] clicks and misses to the prior. NaN impressions mean that there is no such variant."""
    hits, shown = np.asarray(clicks, float), np.asarray(impressions, float)
    exists = ~np.isnan(shown)
    alpha = prior[0] + np.where(exists, hits, 0)
    beta = prior[1] + np.where(exists, shown - hits, 0)
    low, lift, high = np.stack([_lift_quantiles(*test) for test in zip(alpha, beta, strict=True)], axis=1)
    return Beliefs(alpha, beta, chance_best(alpha, beta, exists, nodes=401), lift, low, high)


def chance_above(alpha: ArrayLike, beta: ArrayLike, rate: ArrayLike) -> Floats:
    """P(CTR > rate)."""
    return np.asarray(betaincc(alpha, beta, rate))


def chance_best(alpha: Floats, beta: Floats, among: Bools, nodes: int = 25) -> Floats:
    """The chance that each variant has the highest CTR of those in `among`, by quadrature."""
    chances = np.zeros(alpha.shape)
    step = max(1, GRID_CELLS // (nodes * alpha.shape[1] ** 2))
    for start in range(0, len(alpha), step):
        rows = slice(start, start + step)
        chances[rows] = _integrate(alpha[rows].T, beta[rows].T, among[rows].T, nodes).T
    return chances


def _integrate(alpha: Floats, beta: Floats, among: Bools, nodes: int) -> Floats:
    """Integrates each density times the others' distribution functions over log odds; arrays are [variant, test]."""
    tests, first = np.arange(among.shape[1]), among.argmax(0)
    alpha, beta = (np.where(among, shape, shape[first, tests])[..., None] for shape in (alpha, beta))
    # Every variant brings nodes of its own, so a narrow Beta beside a wide one is still resolved.
    spread = np.sqrt(1 / alpha + 1 / beta) + 1 / alpha + 1 / beta
    reach = np.sinh(np.linspace(-2.5, 2.5, nodes))
    grid = np.sort(np.concatenate(np.log(alpha / beta) + spread * reach, axis=1))
    middle = (grid[:, 1:] + grid[:, :-1]) / 2
    log_density = alpha * middle - (alpha + beta) * (np.maximum(middle, 0) + np.log1p(np.exp(-np.abs(middle))))
    mass = np.exp(np.maximum(log_density - log_density.max(2, keepdims=True), -60)) * np.diff(grid) + 1e-30
    mass /= mass.sum(2, keepdims=True)
    below = np.where(among[..., None], mass.cumsum(2) - mass / 2, 1)
    chances: Floats = among * (mass / below * below.prod(0)).sum(2)
    chances /= chances.sum(0)
    return chances


def _lift_quantiles(alpha: Floats, beta: Floats) -> Floats:
    """The 5, 50 and 95% points of each variant's lift in one test, from evenly likely values of each CTR."""
    rates = np.maximum(betaincinv(alpha[:, None], beta[:, None], (np.arange(200) + 0.5) / 200), 1e-15)
    lifts: Floats = np.quantile(rates[:, :, None] / rates[0], (0.05, 0.5, 0.95), axis=(1, 2)) - 1
    lifts[:, 0] = 0
    return lifts
