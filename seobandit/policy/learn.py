"""Feeds credited days to the noise model."""

from math import ceil

import numpy as np

from seobandit.policy.credit import Credit
from seobandit.policy.facts import Tests
from seobandit.stats.arrays import Ints
from seobandit.stats.estimate import Estimate
from seobandit.stats.group import GroupModel
from seobandit.stats.knowledge import Evidence, Knowledge, combine
from seobandit.stats.noise import NoiseModel
from seobandit.stats.prior import TITLES, Start
from seobandit.stats.traffic import Traffic

PAGES_AT_ONCE = 400


class Memory:
    """The model's state. Kept from one day's decision to the next, it learns only the days that are new."""

    def __init__(self, only_titles: bool = False) -> None:
        self._fields = (True,) if only_titles else (False, True)
        self._models: list[tuple[Ints, NoiseModel | GroupModel]] = []
        self._days = 0

    def learn(self, traffic: Traffic, credit: Credit, tests: Tests) -> Estimate:
        """What each test's own days say, under a prior so wide that it can be taken out again."""
        self._models = self._models or _new_models(traffic.test, tests, self._fields)
        days, self._days = slice(self._days, traffic.clicks.shape[1]), traffic.clicks.shape[1]
        blank = Evidence.blank(*tests.exists.shape)
        joined = Estimate(blank.mean, blank.covariance, np.zeros(len(blank.mean)))
        columns = (traffic.clicks, traffic.impressions, traffic.position, traffic.new_baseline)
        for pages, model in self._models:
            rows = np.unique(traffic.test[pages])
            record = [*(column[pages, days].T for column in columns), credit.shares(pages, days)]
            if isinstance(model, NoiseModel):  # a group needs no word from the rest of the site
                record.append(np.stack([traffic.rest_clicks[rows, days].T, traffic.rest_impressions[rows, days].T], 1))
            for day in zip(*record, strict=True):
                model.advance(*day)
            for name, values in vars(model.estimate()).items():
                getattr(joined, name)[rows] = values
        return joined


def with_the_site(
    alone: Estimate, tests: Tests, finished: Evidence | None = None, for_titles: Start = TITLES
) -> tuple[Estimate, Knowledge]:
    """Each test's estimate in the light of its site's other tests, and all that the site knows."""
    evidence = Evidence(alone.mean, alone.covariance, tests.idea, tests.titled)
    sites = int(tests.site.max(initial=0)) + 1
    knowledge = combine(evidence.followed_by(finished) if finished else evidence, sites, for_titles)
    rows, variants = map(slice, alone.mean.shape)
    mean, covariance = knowledge.joint.mean[rows, variants], knowledge.joint.covariance[rows, variants, variants]
    # What is pooled is the gaps between variants. Their level stays that of the original's own days.
    return Estimate(mean - mean[:, :1] + alone.mean[:, :1], covariance, alone.base_ctr), knowledge


def _new_models(test: Ints, tests: Tests, fields: tuple[bool, ...]) -> list[tuple[Ints, NoiseModel | GroupModel]]:
    """Each model, after the pages that it follows."""
    grouped, variants = np.bincount(test)[test] > 1, tests.exists.shape[1]
    models: list[tuple[Ints, NoiseModel | GroupModel]] = []
    for titles in fields:
        of_field = tests.titled[test] == titles
        if len(alone := np.flatnonzero(of_field & ~grouped)):
            for pages in np.array_split(alone, ceil(len(alone) / PAGES_AT_ONCE)):
                models.append((pages, NoiseModel(tests.site[test[pages]], variants, titles)))
        if len(pages := np.flatnonzero(of_field & grouped)):
            models.append((pages, GroupModel(np.unique(test[pages], return_inverse=True)[1], variants, titles)))
    return models
