"""Starts a large batch of tests by degrees, so that an idea has been tried before it reaches the busiest pages."""

import numpy as np

from seobandit.policy.facts import Tests
from seobandit.stats.arrays import Floats, Ints
from seobandit.stats.pooling import NO_IDEA

FIRST_PAGES = 10  # the quietest start at once: so many pages, or a share of the batch's clicks
FIRST_SHARE, FIRST_SHARE_OF_TITLES = 0.5, 0.25
LONGEST_WAIT, LONGEST_WAIT_FOR_TITLES = 14, 35  # days
LONGEST_DELAY_SHARE = 0.25  # of the time to the deadline, which does not move


def first_ages(tests: Tests, test_of_page: Ints, clicks_a_day: Floats) -> Floats:
    """[test] the age at which its first draw is made. A batch is the single pages of a site, a field and a day.

    A description without an idea does not wait, since other pages' texts say too little about it.
    """
    alone = np.bincount(test_of_page) == 1
    has_an_idea = (tests.idea[:, 1:] > NO_IDEA).any(1)
    may_wait = alone & (tests.titled | has_an_idea)
    start = np.floor(tests.started)
    clicks = np.bincount(test_of_page, clicks_a_day) + 1e-9

    keys = np.stack([clicks, may_wait, tests.titled, start, tests.site])
    order = np.lexsort(keys)
    begins = np.diff(keys[1:, order], prepend=np.nan).any(0)
    batch, first = begins.cumsum() - 1, np.flatnonzero(begins)
    quieter = clicks[order].cumsum() - clicks[order]
    share = (quieter - quieter[first][batch]) / np.bincount(batch, clicks[order])[batch]
    first_share = np.where(tests.titled[order], FIRST_SHARE_OF_TITLES, FIRST_SHARE)
    waits = (np.arange(len(order)) - first[batch] >= FIRST_PAGES) & (share >= first_share)
    lateness = np.zeros(len(order))
    lateness[order] = waits * (1 + share) / 2

    longest = np.where(tests.titled, LONGEST_WAIT_FOR_TITLES, LONGEST_WAIT)
    ages: Floats = np.round(may_wait * lateness * np.minimum(longest, LONGEST_DELAY_SHARE * tests.deadline))
    return ages
