"""Everything that the policy knows.

A moment is a number of Pacific days since the start of the record: 3.25 is 06:00 on day 3.
Variant 0 is the original.
"""

from dataclasses import dataclass

import numpy as np

from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.knowledge import Evidence
from seobandit.stats.pooling import NO_IDEA, SITES_OWN
from seobandit.stats.traffic import Traffic

NOBODY = -1


@dataclass(frozen=True)
class Periods:
    """Each change of a page's text, sorted by page and then by time. Before its first, a page had the original."""

    page: Ints
    variant: Ints  # NOBODY for a text that is not in the test, or a page that is broken
    unchanged_until: Floats  # the last moment at which Google is known not to have had this change
    crawled: Floats  # the first crawl known to have seen it; NaN if there was none, or none yet


@dataclass(frozen=True)
class Pages:
    in_play: Bools  # a variant may be drawn for it: it is healthy, and nothing is waiting to go live
    drawn: Floats  # the moment of its last draw; -inf before the first
    least_days: Floats  # between draws: 14 by hand, or the user's fixed length; 0 follows the crawls
    seed: Ints  # names the test, the page and the period, so that a repeated draw agrees


@dataclass(frozen=True)
class Tests:
    exists: Bools  # [test, variant]
    active: Bools  # [test, variant] exists and is not retired; the original always is
    started: Floats  # the moment it was added
    age: Ints  # days that it has run, less its pauses
    deadline: Ints  # the age at which it ends
    titled: Bools  # a variant changes the title
    original_missing: Bools  # the page had no description
    by_hand: Bools  # a person pastes each change
    idea: Ints  # [test, variant] numbered from 1 among titles, and among descriptions; or SITES_OWN, or NO_IDEA
    site: Ints  # all 0, but in the simulator, whose sites are of equal size and in order

    @classmethod
    def plain(cls, exists: Bools, active: Bools, started: Floats, age: Ints, deadline: Ints) -> Tests:
        """One site's tests of descriptions, without ideas, and published automatically."""
        titled, original_missing, by_hand = np.zeros((3, len(exists)), bool)
        idea = np.full(exists.shape, NO_IDEA)
        idea[:, 0] = SITES_OWN
        site = np.zeros(len(exists), int)
        return cls(exists, active, started, age, deadline, titled, original_missing, by_hand, idea, site)


@dataclass(frozen=True)
class Facts:
    now: float
    traffic: Traffic  # ends on the last day that has arrived, some days before `now`
    periods: Periods
    pages: Pages
    tests: Tests
    finished: Evidence | None = None  # from the site's earlier tests
    paste_day: int = 0  # a day on which the site's pastes are asked for, as they are every seventh day
