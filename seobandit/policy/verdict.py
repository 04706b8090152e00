"""When the evidence is enough to end a test, or to retire a variant."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
lazy from scipy.special import ndtr

from seobandit.policy.facts import NOBODY, Tests
from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.estimate import Estimate
from seobandit.stats.proof import LEAST_AGE, MARGIN, bar

USEFUL_LIFT, ROUNDING = 0.01, 1e-4
WORTH_KEEPING = 0.005  # the least expected lift for which a challenger stays unproven
DAYS_TO_WIN, DAYS_TO_RETIRE = 5, 2  # so that neither rests on one wild day
# The most chance that a verdict leaves for another variant to be usefully better, as a test's time is used up.
# At the deadline the leader stays in any case, so a winner need only have beaten the original.
STAGES, DOUBT_OF_WINNER, DOUBT_OF_ORIGINAL = (0, 0.9, 1), (0.1, 0.2, 1), (0.02, 0.04, 0.1)
HARM, SURE_OF_HARM, SURE_OF_A_FALLING_TITLE = 0.03, 0.95, 0.85
CLOSE = 1.1  # standard errors short of the bar
CLOSE_FROM, CLOSE_UNTIL = 0.4, 0.88  # shares of the time; before, the draws see to it, and after, data comes too late


class Verdict(IntEnum):
    UNDECIDED = 0
    WINNER = 1
    ORIGINAL = 2
    INCONCLUSIVE = 3


@dataclass(frozen=True)
class Ruling:
    verdict: Ints  # [test] never INCONCLUSIVE, which is the deadline's to say
    leader: Ints  # [test]
    harmful: Bools  # [test, variant]
    to_recheck: Ints  # [test] one more turn of this variant may make the leader a winner; or NOBODY


def weigh(estimate: Estimate, tests: Tests, counted: Ints) -> Ruling:
    """`counted` is the number of whole days credited to each [test, variant]."""
    gap, variance = estimate.gaps()
    error, elapsed = np.sqrt(variance + 1e-12), tests.age / np.maximum(tests.deadline, 1)
    rows, leader = np.arange(len(gap)), _leader(gap[:, :, 0], tests)
    behind, doubt = gap[rows, :, leader], error[rows, :, leader]
    threat = tests.active * ndtr((behind - USEFUL_LIFT) / doubt)
    outdone = threat.sum(1)
    lead, variants = (-behind[:, 0] - MARGIN) / doubt[:, 0], tests.exists.sum(1)

    beats_the_original = lead >= bar(variants, elapsed)
    winner = beats_the_original & (outdone <= np.interp(elapsed, STAGES, DOUBT_OF_WINNER))
    winner &= np.minimum(counted[rows, leader], counted[:, 0]) >= DAYS_TO_WIN
    original = (leader == 0) & (outdone <= np.interp(elapsed, STAGES, DOUBT_OF_ORIGINAL))
    verdict = np.where(tests.age < LEAST_AGE, Verdict.UNDECIDED, winner * Verdict.WINNER + original * Verdict.ORIGINAL)
    sure = np.where(tests.titled, SURE_OF_A_FALLING_TITLE, SURE_OF_HARM)[:, None]
    harmful = tests.active & (counted >= DAYS_TO_RETIRE) & (ndtr((gap[:, 0] - HARM) / error[:, 0]) >= sure)
    short = bar(variants, 1) - lead
    is_midway, rival = (elapsed > CLOSE_FROM) & (elapsed < CLOSE_UNTIL), threat.argmax(1)
    close = is_midway & (short > 0) & (short < CLOSE)
    is_held_up = is_midway & beats_the_original & (counted[rows, rival] < DAYS_TO_RETIRE)
    return Ruling(verdict, leader, harmful, np.where(is_held_up, rival, np.where(close, 0, NOBODY)))


def _leader(lift: Floats, tests: Tests) -> Ints:
    """The variant that would stay if the test ended now. Any text that is not behind beats having none."""
    worth = np.where(tests.active, lift, -np.inf)
    worth[:, 0] = np.where(tests.original_missing, -ROUNDING, np.log1p(WORTH_KEEPING))
    leader: Ints = worth.argmax(1)
    return leader
