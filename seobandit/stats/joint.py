"""The effects of all of a site's variants as one Gaussian, so that their sum has an honest range."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from seobandit.stats.arrays import Floats, Ints
from seobandit.stats.total import Total

RANGE_SDS = NormalDist().inv_cdf(0.95)  # either side of the middle, for a 90% range


@dataclass(frozen=True)
class Links:
    """Which effects lie between some clicks and the text that their page had before any test.

    A row of clicks has a link for the variant that won them, and one for what each earlier round left on the page.
    """

    row: Ints
    test: Ints
    variant: Ints

    @classmethod
    def of(cls, links: Sequence[tuple[int, int, int]]) -> Links:
        return cls(*np.array(links, int).reshape(-1, 3).T)

    def followed_by(self, other: Links) -> Links:
        return Links(*(np.append(mine, vars(other)[name]) for name, mine in vars(self).items()))


@dataclass(frozen=True)
class Joint:
    """effect = mean + an error of the test's own + shared · z, where all tests share the standard normals z."""

    mean: Floats  # [test, variant] log effect on clicks
    own: Floats  # [test, variant, variant] the covariance of the test's own error
    shared: Floats  # [test, variant, z]
    scale_error: Floats  # [test] the sd of a share by which all lifts are out together; it counts only in totals

    @property
    def covariance(self) -> Floats:
        """[test, variant, variant]"""
        covariance: Floats = self.own + self.shared @ self.shared.swapaxes(1, 2)
        return covariance

    def of_tests(self, tests: Ints) -> Joint:
        return Joint(self.mean[tests], self.own[tests], self.shared[tests], self.scale_error[tests])

    def effects(self, links: Links, rows: int) -> Floats:
        """Each row's log effect. Rounds on one page compound."""
        over_original = self.mean[links.test, links.variant] - self.mean[links.test, 0]
        return np.bincount(links.row, over_original, rows).astype(float)

    def extra_clicks(self, clicks: Floats, links: Links) -> Total:
        """How many of these clicks the pages would have missed with their first texts.

        `likely` is a plain sum over rows, so adjoining periods add up.
        """
        without = clicks * np.exp(-self.effects(links, len(clicks)))
        weights = np.zeros(self.mean.shape)
        np.add.at(weights, (links.test, links.variant), without[links.row])
        np.subtract.at(weights, (links.test, np.zeros_like(links.test)), without[links.row])
        own = np.einsum("tv,tvw,tw->", weights, self.own, weights)
        shared = np.square(np.einsum("tv,tvz->z", weights, self.shared)).sum()
        scale = np.einsum("tv,tv,t->", weights, self.mean, self.scale_error) ** 2
        likely, margin = float((clicks - without).sum()), RANGE_SDS * float(np.sqrt(max(own + shared + scale, 0)))
        return Total(likely, likely - margin, likely + margin)
