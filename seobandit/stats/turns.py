"""How long a variant's turn on a page lasts. The policy keeps to this, and forecasts allow for it."""

import numpy as np
from numpy.typing import ArrayLike

from seobandit.stats.arrays import Floats

DAYS_BETWEEN_TITLES = 14
TITLE_COUNTED_DAYS = 10  # after a crawl has settled, for rank to follow the new title and recover from the old
DAYS_BETWEEN_PASTES = 14
MOST_DAYS_ALONE, MOST_DAYS_IN_A_GROUP = 56, 28  # a group's proof rests on its pages changing places
BUSY_CLICKS_A_DAY = 100  # from here on, a page gets the quickest pace
LONGEST_SHARE = 0.4  # of the time to the deadline


def days_between_pastes(clicks_a_day: ArrayLike, deadline_days: ArrayLike, in_group: ArrayLike) -> Floats:
    """A paste is as much work on a quiet page as on a busy one, and gains less.

    A quarter of the clicks gets half the pace.
    """
    days = DAYS_BETWEEN_PASTES * np.sqrt(BUSY_CLICKS_A_DAY / np.fmax(clicks_a_day, 1e-9))
    days = np.minimum(days, LONGEST_SHARE * np.asarray(deadline_days))
    most = np.where(in_group, MOST_DAYS_IN_A_GROUP, MOST_DAYS_ALONE)
    whole_weeks: Floats = np.clip(days // 7 * 7, DAYS_BETWEEN_PASTES, most)
    return whole_weeks
