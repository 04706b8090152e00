"""When a page is due its next draw."""

import numpy as np

from seobandit.policy.credit import first_counted_day
from seobandit.policy.facts import NOBODY, Facts
from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.turns import DAYS_BETWEEN_TITLES, TITLE_COUNTED_DAYS, days_between_pastes

LEAST_DAYS_LIVE = 5  # so that a page crawled daily does not change faster than its snippet can follow
GROUP_COUNTED_DAYS = 3  # after a crawl has settled, and between draws
PATIENCE_DAYS = 42  # for a crawl; after that the text that waits for it is drawn afresh
DATA_LAG_DAYS = 3


def due_pages(facts: Facts, first_age: Floats) -> Bools:
    """`first_age` is the age at which each test may make its first draw."""
    pages, tests, test = facts.pages, facts.tests, facts.traffic.test
    crawled = np.append(facts.periods.crawled, -np.inf)[_latest_period(facts)]
    today, drawn, pace = _day_of_draws(facts), np.floor(pages.drawn), least_days(facts)
    counted_days = np.where(tests.titled[test], TITLE_COUNTED_DAYS, GROUP_COUNTED_DAYS * in_group(facts))
    rest = np.maximum(np.where(pages.drawn <= crawled, LEAST_DAYS_LIVE, 1), counted_days)
    has_been_counted = (today >= first_counted_day(crawled) + counted_days) & (today >= drawn + rest)
    crawl_is_overdue = np.isnan(crawled) & (today >= drawn + PATIENCE_DAYS)
    keeps_its_pace = today >= drawn + pace
    # The deadline may change the text once more, and that change keeps its distance too.
    has_time = (tests.deadline - tests.age)[test] >= _closest_changes(facts)
    has_waited = tests.age[test] - (np.floor(facts.now) - today) >= first_age[test]
    may_change = np.where(np.isinf(drawn), has_waited, keeps_its_pace & has_time)
    due: Bools = may_change & (has_been_counted | crawl_is_overdue)
    return due


def too_soon_for_a_title(facts: Facts, leader: Ints) -> Bools:
    """[test] ending it today would change a title that has only just changed."""
    test = facts.traffic.test
    is_recent = np.floor(facts.now) < np.floor(facts.pages.drawn) + DAYS_BETWEEN_TITLES
    would_change = live_variants(facts) != leader[test]
    return facts.tests.titled & (np.bincount(test, is_recent & would_change, len(leader)) > 0)


def withdrawn_pages(facts: Facts, active: Bools) -> Bools:
    """Those that show a text which is not in the test, or no longer. They are drawn for at once."""
    live = live_variants(facts)
    withdrawn: Bools = (live == NOBODY) | ~active[facts.traffic.test, live]
    return withdrawn


def live_variants(facts: Facts) -> Ints:
    live: Ints = np.append(facts.periods.variant, 0)[_latest_period(facts)]
    return live


def in_group(facts: Facts) -> Bools:
    return np.bincount(facts.traffic.test)[facts.traffic.test] > 1


def least_days(facts: Facts) -> Floats:
    """Each page's, between draws."""
    tests, test = facts.tests, facts.traffic.test
    if not tests.by_hand.any():
        return _closest_changes(facts)
    between_pastes = days_between_pastes(clicks_before_start(facts), tests.deadline[test], in_group(facts))
    return np.maximum(_closest_changes(facts), tests.by_hand[test] * between_pastes)


def clicks_before_start(facts: Facts) -> Floats:
    """Each page's clicks a day. Only days that were final at the start count, so that the figure never changes."""
    clicks, start = facts.traffic.clicks, np.floor(facts.tests.started)[facts.traffic.test]
    before = np.isfinite(clicks) & (np.arange(clicks.shape[1]) < start[:, None] - DATA_LAG_DAYS)
    daily: Floats = np.where(before, clicks, 0).sum(1) / np.maximum(before.sum(1), 1)
    return daily


def _closest_changes(facts: Facts) -> Floats:
    days: Floats = np.maximum(facts.pages.least_days, DAYS_BETWEEN_TITLES * facts.tests.titled[facts.traffic.test])
    return days


def _day_of_draws(facts: Facts) -> Floats:
    """Today; or by hand the latest paste day, so that a run which missed it still catches up."""
    today = np.floor(facts.now)
    day: Floats = np.where(facts.tests.by_hand[facts.traffic.test], today - (today - facts.paste_day) % 7, today)
    return day


def _latest_period(facts: Facts) -> Ints:
    """Each page's, or -1 before its first."""
    latest = np.full(len(facts.traffic.test), -1)
    np.maximum.at(latest, facts.periods.page, np.arange(len(facts.periods.page)))
    return latest
