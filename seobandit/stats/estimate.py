"""The variants' effects as one joint Gaussian, and the Betas that follow from it."""

from dataclasses import dataclass

import numpy as np

from seobandit.stats.arrays import Bools, Floats
from seobandit.stats.beliefs import Beliefs
from seobandit.stats.beta import chance_best
from seobandit.stats.joint import RANGE_SDS

EFFECT_SD = 0.2  # the models' prior on each variant's log effect, the original's included; pooling.py replaces it
DOUBT_OF_MODEL = 1.1  # widens a lift's range, which as the model gives it holds the truth only 85 times in 100


@dataclass(frozen=True)
class Estimate:
    mean: Floats  # [test, variant] log effect on clicks
    covariance: Floats  # [test, variant, variant]
    base_ctr: Floats  # [test] the CTR of a variant whose effect is 0

    def gaps(self) -> tuple[Floats, Floats]:
        """Mean and variance of each effect less each other, as [test, variant, other]."""
        own = np.einsum("tvv->tv", self.covariance)
        variance = own[:, :, None] + own[:, None, :] - 2 * self.covariance
        return self.mean[:, :, None] - self.mean[:, None, :], np.maximum(variance, 0)


def to_beliefs(estimate: Estimate, exists: Bools) -> Beliefs:
    """One Beta a variant, on its CTR under the same conditions as the others."""
    gap, variance = estimate.gaps()
    rate = estimate.base_ctr[:, None] * np.exp(estimate.mean)
    rate /= np.maximum(1, np.where(exists, rate, 0).max(1, keepdims=True) / 0.95)
    rate = np.minimum(rate, 0.95)
    # A Beta's variance, relative to its squared mean, is (1 - mean) / (mean * (alpha + beta + 1)).
    size = np.maximum((1 - rate) / (rate * _own_variances(variance, exists)) - 1, 2)
    alpha, beta = rate * size, (1 - rate) * size
    lift, margin = gap[:, :, 0], DOUBT_OF_MODEL * RANGE_SDS * np.sqrt(variance[:, :, 0])
    p_best = chance_best(alpha, beta, exists)
    return Beliefs(alpha, beta, p_best, np.expm1(lift), np.expm1(lift - margin), np.expm1(lift + margin))


def _own_variances(variance: Floats, exists: Bools) -> Floats:
    """A variance for each variant, such that sums of two match the variances of the gaps.

    These are quasi-variances: exact up to three variants, and least squares in relative error beyond.
    """
    identity = np.eye(exists.shape[1])
    pairs = exists[:, :, None] & exists[:, None, :] & (identity == 0)
    variance = np.maximum(variance, 1e-10)
    weight = np.where(pairs, variance**-2, 0)
    # The slight ridge shares a gap evenly between two lone variants.
    normal = weight + identity * (weight.sum(2) * (1 + 1e-6) + 1e-9)[:, :, None]
    own = np.linalg.solve(normal, (weight * variance).sum(2)[..., None])[..., 0]
    floor: Floats = 0.02 * np.where(pairs, variance, EFFECT_SD**2).min(2)
    return np.maximum(own, floor)
