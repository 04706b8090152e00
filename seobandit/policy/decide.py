"""The policy's one entry point: facts in, decisions out."""

from dataclasses import dataclass

import numpy as np

from seobandit.policy.credit import credit_days
from seobandit.policy.draw import draw_variants, thompson_chances
from seobandit.policy.facts import NOBODY, Facts
from seobandit.policy.group import share_out_groups
from seobandit.policy.learn import Memory, with_the_site
from seobandit.policy.pace import clicks_before_start, due_pages, too_soon_for_a_title, withdrawn_pages
from seobandit.policy.stagger import first_ages
from seobandit.policy.verdict import Verdict, weigh
from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.beliefs import Beliefs
from seobandit.stats.estimate import Estimate, to_beliefs
from seobandit.stats.knowledge import Knowledge

__all__ = ["Decisions", "Verdict", "decide"]


@dataclass(frozen=True)
class Decisions:
    credited: Ints  # [page, day] the variant whose raw totals the day adds to, or NOBODY
    alone: Estimate  # what each test's own days say, under the models' wide prior
    knowledge: Knowledge  # of these tests, and after them the finished ones
    beliefs: Beliefs
    verdict: Ints  # [test] a Verdict
    leader: Ints  # [test] the variant that stays with a verdict, or would if the deadline were today
    harmful: Bools  # [test, variant] to be retired now; never the original
    draw: Ints  # [page] the next period's variant, which may repeat the last; NOBODY where none is due
    chances: Floats  # [test, variant] the probabilities behind the draws
    first_age: Floats  # [test] the age at which its first draw is made


def decide(facts: Facts, memory: Memory | None = None) -> Decisions:
    """A simulator passes the same `memory` every day, so that only new days are learned."""
    tests, test = facts.tests, facts.traffic.test
    credit = credit_days(facts)
    alone = (memory or Memory()).learn(facts.traffic, credit, tests)
    estimate, knowledge = with_the_site(alone, tests, facts.finished)
    beliefs = to_beliefs(estimate, tests.exists)

    counted, first_age = credit.counted(test), first_ages(tests, test, clicks_before_start(facts))
    ruling, due = weigh(estimate, tests, counted), due_pages(facts, first_age) & facts.pages.in_play
    reached, out_of_time = ruling.verdict != Verdict.UNDECIDED, tests.age >= tests.deadline
    must_wait = too_soon_for_a_title(facts, ruling.leader) & ~out_of_time
    verdict = np.where(reached, ruling.verdict * ~must_wait, Verdict.INCONCLUSIVE * out_of_time)

    active = tests.active & ~ruling.harmful
    withdrawn = withdrawn_pages(facts, active) & facts.pages.in_play
    due = (withdrawn | (due & ~reached[test])) & (verdict == Verdict.UNDECIDED)[test]
    chances = thompson_chances(facts, beliefs, active, ruling.to_recheck, first_age)
    draw = np.where(due, draw_variants(chances[test], facts.pages.seed), NOBODY)
    chances, draw = share_out_groups(facts, active, chances, draw)
    # A page recovers from a falling title on a safe one, before it tries another.
    draw = np.where(due & withdrawn & tests.titled[test], ruling.leader[test], draw)
    return Decisions(
        credited=credit.variant,
        alone=alone,
        knowledge=knowledge,
        beliefs=beliefs,
        verdict=verdict,
        leader=ruling.leader,
        harmful=ruling.harmful,
        draw=draw,
        chances=chances,
        first_age=first_age,
    )
