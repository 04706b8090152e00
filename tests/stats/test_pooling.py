"""What a site's tests learn from each other."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seobandit.stats.estimate import EFFECT_SD
from seobandit.stats.joint import Links
from seobandit.stats.knowledge import Evidence, combine
from seobandit.stats.pooling import NO_IDEA, SITES_OWN
from seobandit.stats.prior import Prior
from seobandit.stats.rounds import gain_of_a_round

pytestmark = pytest.mark.filterwarnings("error")


def evidence(measured, error, idea=NO_IDEA, titled=False):
    """Tests of one challenger each, whose log lifts were measured with such standard errors."""
    measured, error, idea, titled = np.broadcast_arrays(np.atleast_1d(measured), error, idea, titled)
    reading = np.array([[1, -1], [-1, 1]]) / error[:, None, None] ** 2
    covariance = np.linalg.inv(reading + np.eye(2) / EFFECT_SD**2)
    mean = (covariance @ reading)[:, :, 1] * measured[:, None]
    return Evidence(mean, covariance, np.column_stack([np.full(len(idea), SITES_OWN), idea]), titled)


def lifts(known):
    return np.diff(combine(known).joint.mean)[:, 0]


def noise(count, sd, seed=0):
    return np.random.default_rng(seed).normal(0, sd, count)


def claim_for_the_leaders(known):
    """For 100 clicks on each page."""
    rows = np.arange(len(known.mean))
    return combine(known).joint.extra_clicks(np.full(len(rows), 100.0), Links(rows, rows, (lifts(known) > 0) * 1))


def test_a_first_test_doubts_a_small_effect_more_than_a_large_one():
    assert lifts(evidence(0.05, 0.06))[0] / 0.05 < 0.5 < 0.85 < lifts(evidence(-0.5, 0.06))[0] / -0.5


def test_luck_among_equal_variants_is_not_added_up():
    measured = noise(200, 0.06)
    claim = claim_for_the_leaders(evidence(measured, 0.06))
    assert claim.low <= 0 <= claim.likely < 0.15 * 100 * measured.clip(0).sum()


def test_a_site_can_learn_that_its_texts_make_no_difference():
    assert claim_for_the_leaders(evidence(noise(400, 0.04), 0.04)).likely < 0.002 * 100 * 400


def test_real_differences_are_claimed_in_full():
    true = noise(200, 0.12)
    known = evidence(true + noise(200, 0.06, seed=1), 0.06)
    claim = claim_for_the_leaders(known)
    assert claim.low < -100 * np.expm1(-true[lifts(known) > 0]).sum() < claim.high < 1.4 * claim.likely


def test_one_large_effect_is_found_among_many_nulls():
    found = lifts(evidence([0.35, *noise(100, 0.05)], 0.05))
    assert found[0] > 0.3 > 0.03 > np.abs(found[1:]).max()


def test_a_page_without_evidence_gets_what_its_idea_did_elsewhere():
    idea = np.arange(42) % 2 + 1
    known = evidence(np.where(idea == 1, 0.08, -0.08) + noise(42, 0.04), [0.04] * 40 + [99] * 2, idea)
    assert lifts(known)[-2:] == pytest.approx([0.08, -0.08], abs=0.025)
    prior = combine(known).prior(False, ["price", "question"])
    assert prior.of_idea("price")[1] < prior.of_idea("untried")[1] / 2


def test_titles_teach_descriptions_nothing():
    descriptions = evidence(noise(5, 0.05), 0.05, idea=1)
    both = descriptions.followed_by(evidence(np.full(30, 0.3), 0.05, idea=1, titled=True))
    assert lifts(both)[:5] == pytest.approx(lifts(descriptions))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(-3, 3), st.floats(0.001, 50), st.integers(0, 3)), min_size=1, max_size=20))
def test_any_evidence_gives_a_proper_range_whatever_the_order_of_the_tests(tests):
    known, backwards = (evidence(*map(np.array, zip(*own, strict=True))) for own in (tests, tests[::-1]))
    claim = claim_for_the_leaders(known)
    assert claim.low <= claim.likely <= claim.high < np.inf
    assert lifts(backwards)[::-1] == pytest.approx(lifts(known), abs=1e-6)


def test_a_round_pays_only_while_an_idea_may_beat_what_the_page_has():
    prior = Prior(-0.01, 0.01, 0.01, 0.05, {"good": (0.05, 0.01), "bad": (-0.06, 0.01)})
    assert gain_of_a_round(prior, ["good"], 30) > 0.03
    assert gain_of_a_round(prior, ["bad"], 30) < 0 < gain_of_a_round(prior, ["untried"], 30)
    assert gain_of_a_round(prior, ["good"], 30, lead=0.1) < 0
