"""The bar that a challenger must clear to be called a winner. Verdicts and forecasts share it."""

import numpy as np
from numpy.typing import ArrayLike

from seobandit.stats.arrays import Floats

LEAST_AGE = 14  # days
# A lead must exceed the margin by so many standard errors. The margin is what holds false winners down on busy pages.
MARGIN = 0.01
AT_DEADLINE, EXTRA_AT_START, EXTRA_FOR_RIVALS = 1.8, 0.5, 0.05


def bar(variants: ArrayLike, elapsed: ArrayLike) -> Floats:
    """It starts high, since an early look is one of many, and falls as the share of time `elapsed` grows."""
    rivals = EXTRA_FOR_RIVALS * np.log(np.maximum(variants, 2) - 1)
    return np.asarray(AT_DEADLINE + rivals + EXTRA_AT_START * (1 - np.minimum(elapsed, 1)))
