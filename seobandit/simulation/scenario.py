"""What is simulated: the pages, their variants' true effects, and the pace of Google and of the user."""

from dataclasses import dataclass, replace

import numpy as np

from seobandit.stats.arrays import Floats

MAX_PAGES = 5000


@dataclass(frozen=True)
class Scenario:
    clicks_a_day: float = 50  # of the whole test
    ctr: float = 0.03
    pages: int = 1
    lifts: tuple[float, ...] = (0.1,)  # of each challenger
    spread: float = 0  # sd of a random log effect added to every variant, anew in each run
    tests: int = 1  # on one site, where they learn from each other; `clicks_a_day` is then their mean
    ideas: bool = False  # the plan says that each test's first challenger tries one idea, its second another, and so on
    lone_lift: float = 0  # added to one challenger of one test on each site
    titles: bool = False
    rank_days: int = 0  # over which a change takes hold once Google has it, as rank follows a title
    crawl_gap: float = 6  # mean days between Googlebot's visits
    least_days: int = 0  # between changes to a page
    by_hand: bool = False  # a person pastes each change
    history_days: int = 90
    test_days: int = 140
    missing: float = 0  # share of days that Search Console never reports
    shocks: bool = False  # holidays and Google's updates move the whole site
    giant: bool = False  # one page of the group has half of its traffic

    @property
    def variants(self) -> int:
        return len(self.lifts) + 1

    @property
    def days(self) -> int:
        return self.history_days + self.test_days

    def with_equal_variants(self) -> Scenario:
        return replace(self, lifts=(0,) * len(self.lifts), spread=0, lone_lift=0)

    def plant_effects(self, runs: int, rng: np.random.Generator) -> Floats:
        """[test, variant] each variant's clicks as a multiple of the original's. A run is one site."""
        effects = np.log1p([0, *self.lifts]) + rng.normal(0, self.spread, (runs * self.tests, self.variants))
        effects[:: self.tests, 1] += np.log1p(self.lone_lift)
        appeal: Floats = np.exp(effects - effects[:, :1])
        return appeal
