"""Runs the policy on the record, and keeps its figures for `status` and the reports."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np
from sqlalchemy import delete, insert, select

from seobandit.basics import clock
from seobandit.basics.long_work import batches
from seobandit.core.work import Work
from seobandit.policy.decide import Decisions, decide
from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.policy.facts import NOBODY, Facts
from seobandit.policy.reach import lift_in_impressions
from seobandit.stats.arrays import Floats
from seobandit.store.evidence import likelihoods, load_evidence
from seobandit.store.record import Record, load_record
from seobandit.store.tests import Figures, Snapshot, Test, VariantFigures

RECENT_DAYS = 56


def learn(work: Work) -> tuple[Record, Decisions]:
    """Rows of the decisions are `record.tests`."""
    tests = sorted([*work.unfinished, *_finished_today(work)], key=lambda test: test.id)
    record = load_record(work.session, tests, work.site_settings.freezes, work.settings.tests.period_days)
    record = replace(record, facts=_with_the_sites_other_tests(work, tests, record.facts))
    decisions = decide(record.facts)
    learned = _figures(record, decisions), decisions.leader.tolist(), likelihoods(record, decisions.alone)
    for test, figures, leader, likelihood in zip(tests, *learned, strict=True):
        if test.finished:
            continue
        del figures["variants"][len(test.variants) :]
        test.figures, test.leader, test.likelihood = figures, leader, dict(likelihood)
        test.last_day = record.first_day + timedelta(record.read.shape[2] - 1)

    today = clock.today()
    for ids in batches([test.id for test in work.unfinished]):
        work.session.execute(delete(Snapshot).where(Snapshot.test_id.in_(ids), Snapshot.day == today))
    snapshots = [
        {"test_id": test.id, "day": today, "p_best": [round(own["p_best"], 4) for own in test.figures["variants"]]}
        for test in work.unfinished
    ]
    work.session.execute(insert(Snapshot), snapshots)
    return record, decisions


def _finished_today(work: Work) -> Sequence[Test]:
    """They were among the others' controls in today's run, and a repeat of that run must agree with it."""
    midnight = clock.start_of(clock.today())
    return work.session.scalars(select(Test).where(Test.site_id == work.site.id, Test.finished_at >= midnight)).all()


def _with_the_sites_other_tests(work: Work, tests: list[Test], facts: Facts) -> Facts:
    known = load_evidence(work.session, work.site, work.site_settings.freezes, blank={test.id for test in tests})
    rows = known.rows_of(tests)
    others = known.evidence.of_tests(np.setdiff1d(np.arange(len(known.rows)), rows).astype(int))
    idea = known.evidence.idea[rows, : facts.tests.exists.shape[1]]
    return replace(facts, tests=replace(facts.tests, idea=idea), finished=others)


def _figures(record: Record, decisions: Decisions) -> list[Figures]:
    owner, beliefs = record.facts.traffic.test, decisions.beliefs
    first_pages = np.flatnonzero(np.diff(owner, prepend=-1))
    clicks, impressions, position = np.nan_to_num(record.read)

    def totals(days: np.ndarray) -> list[list[float]]:
        """By test: days, impressions, clicks and the sum of positions."""
        sums = [(days * values).sum(1) for values in (impressions, clicks, impressions * position)]
        distinct_days = np.logical_or.reduceat(days, first_pages).sum(1)
        return list(np.column_stack([distinct_days, *np.add.reduceat(sums, first_pages, axis=1)]).tolist())

    def variant_figures(test: int, variant: int) -> VariantFigures:
        days, shown, clicked, positions = credited[variant][test]
        alpha, beta, p_best, lift, lift_low, lift_high = believed[test][variant]
        own = VariantFigures(
            days=int(days),
            impressions=int(shown),
            clicks=int(clicked),
            position=positions / shown if shown else None,
            alpha=alpha,
            beta=beta,
            p_best=p_best,
            lift=lift,
            lift_low=lift_low,
            lift_high=lift_high,
        )
        if titled[test]:
            own["seen"], own["clicked"] = seen[test][variant], (1 + lift) / (1 + seen[test][variant]) - 1
        return own

    credited = [totals(decisions.credited == variant) for variant in range(beliefs.alpha.shape[1])]
    parts = beliefs.alpha, beliefs.beta, beliefs.p_best, beliefs.lift, beliefs.lift_low, beliefs.lift_high
    believed = np.stack(parts, axis=-1).tolist()
    monthly_clicks = np.add.reduceat(_daily_clicks_with_original(record, decisions), first_pages) * DAYS_A_MONTH
    titled = record.facts.tests.titled.tolist()
    seen = lift_in_impressions(record.facts).tolist() if any(titled) else []
    return [
        Figures(
            days=int(days),
            impressions=int(shown),
            clicks=int(clicked),
            monthly_clicks=float(monthly_clicks[test]),
            variants=[variant_figures(test, variant) for variant in range(len(credited))],
        )
        for test, (days, shown, clicked, _) in enumerate(totals(np.isfinite(record.read[0])))
    ]


def _daily_clicks_with_original(record: Record, decisions: Decisions) -> Floats:
    traffic = record.facts.traffic
    lift = decisions.beliefs.lift[traffic.test[:, None], decisions.credited]
    clicks = traffic.clicks / np.where(decisions.credited == NOBODY, 1, 1 + lift)
    known = np.isfinite(clicks)
    recent = known & (known[:, ::-1].cumsum(1)[:, ::-1] <= RECENT_DAYS)
    average: Floats = np.where(recent, clicks, 0).sum(1) / np.maximum(recent.sum(1), 1)
    return average
