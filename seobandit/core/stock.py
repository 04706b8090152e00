"""Takes stock of a site: what all its tests add up to, and what they have taught. store/learned.py reads it back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta
from math import expm1

import numpy as np
from sqlalchemy import func, select, update

from seobandit.basics.labels import ORIGINAL
from seobandit.basics.long_work import batches
from seobandit.core.work import Work
from seobandit.policy.earnings import WORTH_DAYS, while_testing, worth
from seobandit.policy.verdict import DAYS_TO_WIN
from seobandit.stats.arrays import Floats
from seobandit.stats.joint import RANGE_SDS, Joint, Links
from seobandit.stats.knowledge import combine
from seobandit.stats.prior import TYPICAL_CRAWL_GAP, Prior
from seobandit.stats.total import Total
from seobandit.store.evidence import SiteEvidence, load_evidence
from seobandit.store.learned import IdeaFigures
from seobandit.store.sites import Page, PageDay, SiteDay
from seobandit.store.tests import Member, Period, Test
from seobandit.store.winners import live_winners

TESTS_OF_AN_IDEA = 2  # before it is listed, since one test cannot tell an idea from its own pages and wording
RECENT_CHANGES = 2000  # that say how long a site waits for a crawl
TYPICAL_PAGES = 2  # the weight of the typical wait beside the site's own pages


def take_stock(work: Work) -> None:
    known = load_evidence(work.session, work.site, work.site_settings.freezes)
    if known.rebuilt:
        cached = [{"id": test_id, "likelihood": likelihood} for test_id, likelihood in known.rebuilt.items()]
        work.session.execute(update(Test), cached)
    knowledge = combine(known.evidence)
    priors = {titles: knowledge.prior(titles, known.ideas[titles]) for titles in (False, True)}
    work.site.figures = {
        "worth": _worth(work, known, knowledge.joint)._asdict(),
        "while_testing": while_testing(knowledge.joint, known.clicks)._asdict(),
        "ideas": sorted(_ideas(work, known, priors), key=lambda idea: -idea["lift"]),
        "priors": {"description": asdict(priors[False]), "title": asdict(priors[True])},
        "crawl_gap": _crawl_gap(work),
    }
    work.session.commit()


def _worth(work: Work, known: SiteEvidence, joint: Joint) -> Total:
    winners = live_winners(work.session, Test.site_id == work.site.id)
    pages = {page_id: row for row, page_id in enumerate({winner.page_id for winner in winners})}
    kept = Links.of([(pages[winner.page_id], known.rows[winner.test_id], winner.variant) for winner in winners])
    return worth(joint, _recent_clicks_a_day(work, pages), kept)


def _recent_clicks_a_day(work: Work, pages: dict[int, int]) -> Floats:
    """`pages` gives each page's row. One that Google could not be asked about has its latest days in the record."""
    session, daily, ending = work.session, np.zeros(len(pages)), defaultdict(list)
    for page_id, last in session.execute(select(Page.id, Page.collected_to).where(Page.site_id == work.site.id)):
        if last and page_id in pages:
            ending[last].append(page_id)
    for last, page_ids in ending.items():
        first = last - timedelta(WORTH_DAYS - 1)
        days = session.scalar(
            select(func.count()).where(SiteDay.site_id == work.site.id, SiteDay.day.between(first, last))
        )
        sums = select(PageDay.page_id, func.sum(PageDay.clicks)).where(PageDay.day.between(first, last))
        for some in batches(page_ids):
            for page_id, clicks in session.execute(sums.where(PageDay.page_id.in_(some)).group_by(PageDay.page_id)):
                daily[pages[page_id]] = float(clicks) / (days or WORTH_DAYS)
    return daily


def _ideas(work: Work, known: SiteEvidence, priors: dict[bool, Prior]) -> Iterator[IdeaFigures]:
    """Those with enough behind them to be shown. The policy learns from all."""
    if not any(prior.ideas for prior in priors.values()):
        return
    days = _days_counted(work, known)
    if days[:, ORIGINAL + 1 :].max() < DAYS_TO_WIN:  # so far, the figures are little more than the model's guess
        return
    pages = _pages_of_tests(work, known)
    for titles, prior in priors.items():
        for number, (name, (mean, sd)) in enumerate(prior.ideas.items(), 1):
            has_shown_it = ((known.evidence.idea == number) & (days > 0))[:, ORIGINAL + 1 :].any(1)
            rows = np.flatnonzero(has_shown_it & (known.evidence.titled == titles)).tolist()
            if len(rows) >= TESTS_OF_AN_IDEA:
                yield IdeaFigures(
                    name=name,
                    field="title" if titles else "description",
                    pages=len({page_id for row in rows for page_id in pages[row]}),
                    lift=expm1(mean),
                    lift_low=expm1(mean - RANGE_SDS * sd),
                    lift_high=expm1(mean + RANGE_SDS * sd),
                )


def _days_counted(work: Work, known: SiteEvidence) -> Floats:
    """[test, variant]"""
    days = np.zeros(known.clicks.shape)
    for test_id, figures in work.session.execute(select(Test.id, Test.figures).where(Test.site_id == work.site.id)):
        own = [variant["days"] for variant in figures["variants"]]
        days[known.rows[test_id], : len(own)] = own
    return days


def _pages_of_tests(work: Work, known: SiteEvidence) -> dict[int, list[int]]:
    """By each test's row."""
    members = select(Member.test_id, Member.page_id).join(Test).where(Test.site_id == work.site.id)
    pages = defaultdict(list)
    for test_id, page_id in work.session.execute(members):
        pages[known.rows[test_id]].append(page_id)
    return pages


def _crawl_gap(work: Work) -> float:
    """Days waited for each crawl, the waits that have not ended included.

    Each page has one vote, since a page that is crawled often also changes often.
    """
    changes = select(Period.member_id, Period.started_at, Period.unchanged_until, Period.crawled_at)
    inspected = (
        changes.join(Member).join(Test).where(Test.site_id == work.site.id, ~Period.opening, ~Period.crawl_assumed)
    )
    waits = defaultdict(list)
    for member_id, started, unchanged, crawled in work.session.execute(
        inspected.order_by(Period.id.desc()).limit(RECENT_CHANGES)
    ):
        days = ((crawled or unchanged) - started) / timedelta(1)
        if days > 0:
            waits[member_id].append((days, crawled is not None))
    days, crawls = sum((np.mean(own, 0) for own in waits.values()), TYPICAL_PAGES * np.array([TYPICAL_CRAWL_GAP, 1]))
    return float(days / crawls)
