"""The pace of batches, titles and pastes, and whole sites played in the simulator."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.sites import periods_covered
from seobandit.policy.decide import decide
from seobandit.policy.facts import NOBODY
from seobandit.policy.pace import live_variants
from seobandit.policy.reach import lift_in_impressions
from seobandit.simulation import bot
from seobandit.simulation.compare import compare
from seobandit.simulation.rounds import play_rounds
from seobandit.simulation.scenario import Scenario
from tests.policy.made_up import START, facts, rotation, traffic

SITE = Scenario(clicks_a_day=60, tests=20, lifts=(0, 0), history_days=50, test_days=98)


def play(scenario, runs=3):
    return compare(scenario, {"": bot.seobandit}, runs, seed=0)[""]


def changes(monkeypatch, scenario):
    """The page and day of each change before the deadline, and whether a retirement or a verdict caused it."""
    made = []

    def watched(known, memory):
        decisions, live = decide(known, memory), live_variants(known)
        for page in np.flatnonzero((decisions.draw != NOBODY) & (decisions.draw != live)):
            made.append((page, int(known.now), decisions.harmful[page, live[page]]))
        return decisions

    monkeypatch.setattr(bot, "decide", watched)
    play(scenario, runs=1)
    return np.array(sorted(made)).T


def new_batch():
    return facts(np.arange(1, 41)[:, None] * np.ones(START), now=START + 0.5)


def test_descriptions_without_an_idea_all_start_at_once():
    assert (decide(new_batch()).draw == 1).all()


def test_an_idea_starts_on_a_large_batchs_quietest_pages():
    batch = new_batch()
    batch.tests.idea[:, 1] = 1
    decisions = decide(batch)
    assert (decisions.draw[:10] == 1).all()
    assert (decisions.draw[-10:] == NOBODY).all()
    assert (np.diff(decisions.first_age) >= 0).all()
    assert decisions.first_age.max() == 14


@pytest.mark.parametrize(
    ("missing", "lift", "stays"), [(False, 1.003, 0), (True, 1.003, 1), (True, 0.99, 0), (False, 1.01, 1)]
)
def test_at_the_deadline_a_challenger_must_be_worth_half_a_percent_or_fill_a_gap(missing, lift, stays):
    known = rotation((1, lift), 280, clicks=5000, pages=30, deadline=280)
    known.tests.original_missing[:] = missing
    assert np.median(decide(known).leader) == stays


def test_a_title_stays_for_two_weeks_unless_it_is_falling(monkeypatch):
    page, day, falling = changes(monkeypatch, replace(SITE, titles=True, lifts=(0, -0.6), crawl_gap=1))
    again = np.diff(page) == 0
    assert np.diff(day)[again & (falling[1:] == 0)].min() >= 14
    assert np.diff(day)[again & (falling[1:] == 1)].min() < 14


def test_pastes_fall_on_one_weekday_except_to_take_a_text_down(monkeypatch):
    _, day, taken_down = changes(monkeypatch, replace(SITE, by_hand=True, least_days=14, spread=0.05))
    assert len(set(day)) > 4
    assert len(set(day[taken_down == 0] % 7)) == 1


def test_a_title_is_judged_on_clicks_and_its_gain_is_put_down_to_being_seen():
    known = rotation((1, 1.25), 84, pages=8)
    known = replace(known, traffic=traffic(known.traffic.clicks, known.traffic.clicks * 30))
    as_descriptions = decide(known).beliefs.lift[:, 1].mean()
    known.tests.titled[:] = True
    assert decide(known).beliefs.lift[:, 1].mean() > 0.15 > 0.05 > as_descriptions
    assert lift_in_impressions(known)[:, 1] == pytest.approx(decide(known).beliefs.lift[:, 1], abs=0.03)


def test_equal_variants_are_claimed_to_be_worth_little():
    assert play(SITE).claimed[:, 0].mean() < 0.012


def test_naming_the_ideas_gains_more_and_the_claim_stays_true():
    unnamed = replace(SITE, clicks_a_day=10, lifts=(0.08, -0.08))
    named = play(replace(unnamed, ideas=True))
    assert named.gain.mean() > 1.3 * play(unnamed).gain.mean()
    assert named.claimed[:, 0].mean() == pytest.approx(named.worth.mean(), abs=0.025)


def test_periods_hold_the_truth_and_add_up():
    held, apart = periods_covered(replace(SITE, spread=0.07), sites=4, seed=0)
    assert held >= 0.75
    assert apart < 0.1


def test_a_second_round_builds_on_the_first():
    def next_idea(prior, page):
        return [["good"], ["better"], []][len(page.tried)]

    first, second, third = play_rounds(replace(SITE, lifts=(0,)), {"good": 0.1, "better": 0.2}, next_idea, 3, seed=0)
    assert 0.08 < first.gain_afterwards < 0.18 < second.gain_afterwards == third.gain_afterwards
    assert second.claimed.low < second.gain_afterwards < second.claimed.high
