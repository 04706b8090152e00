"""Forecasts new tests from their pages' recent traffic, before a run has read their days."""

from collections.abc import Mapping, Sequence

import numpy as np

from seobandit.advice.outlook import forecaster_for, outlooks
from seobandit.advice.traffic import PageTraffic
from seobandit.core.entrants import AddedTest
from seobandit.core.work import Work
from seobandit.policy.facts import Tests
from seobandit.policy.stagger import first_ages
from seobandit.stats.forecast import forecast
from seobandit.store.evidence import idea_name


def forecast_tests(work: Work, added: Sequence[AddedTest], traffic: Mapping[str, PageTraffic]) -> None:
    """`traffic` is by page key."""
    for titles in {test.tests_titles for test in added}:
        _forecast(work, [test for test in added if test.tests_titles == titles], traffic, titles)


def _forecast(work: Work, added: Sequence[AddedTest], traffic: Mapping[str, PageTraffic], titles: bool) -> None:
    site = forecaster_for(work.settings, work.site_settings, work.site, "title" if titles else "description")
    of_pages = [traffic.get(key, PageTraffic()) for test in added for key in test.page_keys]
    pages = np.array([len(test.page_keys) for test in added])
    owner = np.repeat(np.arange(len(added)), pages)
    page_clicks = np.array([page.clicks_a_day for page in of_pages], float)
    clicks = np.bincount(owner, page_clicks)
    tests = _as_the_policy_sees(added, site.deadline_days)
    first_age = first_ages(tests, owner, page_clicks)  # the first run settles them, from the real days
    ahead = forecast(
        clicks,
        np.bincount(owner, [page.noise for page in of_pages]) / pages,
        variants=tests.active.sum(1),
        pages=pages,
        deadline_days=tests.deadline - first_age,
        titles=titles,
        prior=site.prior,
        crawl_gap=site.crawl_gap,
        least_days=site.least_days,
        by_hand=site.by_hand,
    )
    weeks = ahead.weeks + first_age[:, None] / 7
    for row, test in enumerate(added):
        test.forecast = outlooks(ahead.chance[row].tolist(), weeks[row].tolist())
        test.clicks_a_day, test.days_to_wait = float(clicks[row]), int(first_age[row])


def _as_the_policy_sees(added: Sequence[AddedTest], deadline_days: int) -> Tests:
    counts = np.array([1 + len(test.joins.active_challengers if test.joins else test.variants[1:]) for test in added])
    exists = np.arange(max(len(test.variants) for test in added)) < counts[:, None]
    deadline = np.array([test.joins.deadline_days if test.joins else deadline_days for test in added])
    tests = Tests.plain(exists, exists, np.zeros(len(added)), np.zeros(len(added), int), deadline)
    ideas: dict[str, int] = {}
    for row, test in enumerate(added):
        tests.titled[row] = test.tests_titles
        for own in test.variants[1:]:
            if name := idea_name(own.idea, own.pattern, own.title, own.description):
                tests.idea[row, own.number] = ideas.setdefault(name, len(ideas) + 1)
    return tests
