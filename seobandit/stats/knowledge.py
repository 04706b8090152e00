"""All that a site knows from its tests, running and finished. Titles and descriptions learn apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.estimate import EFFECT_SD
from seobandit.stats.joint import Joint
from seobandit.stats.pooling import SITES_OWN, Pooled, pool
from seobandit.stats.prior import DESCRIPTIONS, TITLES, Prior, Start


@dataclass(frozen=True)
class Evidence:
    """What each test's own days say, under the models' wide prior."""

    mean: Floats  # [test, variant]
    covariance: Floats  # [test, variant, variant]
    idea: Ints  # [test, variant]
    titled: Bools  # [test]

    @classmethod
    def blank(cls, tests: int, variants: int) -> Evidence:
        covariance = np.tile(EFFECT_SD**2 * np.eye(variants), (tests, 1, 1))
        return cls(
            np.zeros((tests, variants)), covariance, np.full((tests, variants), SITES_OWN), np.zeros(tests, bool)
        )

    def of_tests(self, tests: Ints) -> Evidence:
        return Evidence(self.mean[tests], self.covariance[tests], self.idea[tests], self.titled[tests])

    def followed_by(self, other: Evidence) -> Evidence:
        count = len(self.mean)
        both = Evidence.blank(count + len(other.mean), max(self.mean.shape[1], other.mean.shape[1]))
        for rows, part in ((slice(count), self), (slice(count, None), other)):
            variants = slice(part.mean.shape[1])
            both.mean[rows, variants], both.covariance[rows, variants, variants] = part.mean, part.covariance
            both.idea[rows, variants], both.titled[rows] = part.idea, part.titled
        return both


@dataclass(frozen=True)
class Knowledge:
    joint: Joint
    fields: dict[bool, Pooled]  # by whether the tests are of titles

    def prior(self, titles: bool, ideas: Sequence[str]) -> Prior:
        """`ideas` are the names of that field's, from number 1. The last may not have been tried yet."""
        if titles not in self.fields:
            return Prior.at_first(titles)
        pooled = self.fields[titles]
        plain, *named = zip(pooled.idea_mean[0].tolist(), pooled.idea_error[0].tolist(), strict=True)
        return Prior(*plain, float(pooled.own_sd[0]), float(pooled.idea_sd[0]), dict(zip(ideas, named, strict=False)))


def combine(evidence: Evidence, sites: int = 1, for_titles: Start = TITLES) -> Knowledge:
    shape = evidence.mean.shape
    mean, own = np.zeros(shape), np.zeros(evidence.covariance.shape)
    scale_error = np.where(evidence.titled, for_titles.scale_error, DESCRIPTIONS.scale_error)
    shared, fields = [np.zeros((*shape, 0))], {}
    for titles in np.unique(evidence.titled).tolist():
        rows, start = evidence.titled == titles, for_titles if titles else DESCRIPTIONS
        fields[titles] = pooled = pool(
            evidence.mean[rows], evidence.covariance[rows], evidence.idea[rows], start, sites
        )
        mean[rows], own[rows] = pooled.joint.mean, pooled.joint.own
        shared.append(np.zeros((*shape, pooled.joint.shared.shape[2])))
        shared[-1][rows] = pooled.joint.shared
    return Knowledge(Joint(mean, own, np.concatenate(shared, 2), scale_error), fields)
