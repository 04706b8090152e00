"""The figures of `suggest`, rounded once for the table and the spreadsheet."""

import math

from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.words.wording import roughly


def monthly(a_day: float) -> int:
    return roughly(DAYS_A_MONTH * a_day)


def rounded_position(average: float) -> float:
    return round(average, 1 if average < 10 else 0)


def ctr_percent(share: float) -> float:
    return round(100 * share, 1 if share < 0.1 else 0)


def lift_percent(share: float) -> int | None:
    """None where no lift could be proved."""
    if not math.isfinite(share):
        return None
    return math.ceil(100 * share) if share < 0.2 else 5 * math.ceil(20 * share)
