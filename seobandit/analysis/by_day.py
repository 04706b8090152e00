"""Dated rows as arrays, for the model and the verdict that live tests get."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import groupby

import numpy as np

from seobandit.analysis.controls import Controls
from seobandit.analysis.records import LabelledRows, standing_of, variant_standings
from seobandit.basics.long_work import batches
from seobandit.core.learn import RECENT_DAYS
from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.policy.facts import NOBODY
from seobandit.policy.hindsight import judge
from seobandit.policy.verdict import Verdict
from seobandit.reports.credited_days import CreditedDays
from seobandit.reports.standing import Standing, VariantStanding
from seobandit.sheets.days import Day
from seobandit.stats.arrays import Bools, Floats, Ints
from seobandit.stats.traffic import Traffic
from seobandit.store.tests import Ending

PAGES_AT_ONCE = 500  # bounds memory


@dataclass(frozen=True)
class Design:
    """How a test was run."""

    titles: bool = False
    controls: Controls = field(default_factory=dict)


Judged = tuple[Standing, CreditedDays]


def judge_days(records: Sequence[LabelledRows[Day]], design: Design, settling_days: int) -> list[Judged]:
    return [test for batch in batches(records, PAGES_AT_ONCE) for test in _judge(batch, design, settling_days)]


def is_side_by_side(record: LabelledRows[Day]) -> bool:
    """Most days have several variants, which one page in Google's results cannot."""
    pairs = {(day.date, variant) for day, variant in zip(record.rows, record.variants, strict=True)}
    variants_a_day = Counter(date for date, _ in pairs).values()
    return 2 * sum(count > 1 for count in variants_a_day) > len(variants_a_day)


def is_before_and_after(record: LabelledRows[Day]) -> bool:
    """No variant came back for a second period."""
    return len(list(groupby(variant for variant in record.variants if variant != NOBODY))) <= len(record.labels)


def _judge(records: Sequence[LabelledRows[Day]], design: Design, settling_days: int) -> Iterator[Judged]:
    traffic, shown = _arrays(records, design.controls)
    counts = np.array([len(record.labels) for record in records])
    exists = np.arange(counts.max(initial=2)) < counts[:, None]
    judgement = judge(traffic, shown, exists, settling_days, design.titles)
    seen = _lift_in_impressions(traffic, shown, exists, settling_days) if design.titles else None
    for test, record in enumerate(records):
        credited = judgement.credited[test]
        counted = credited != NOBODY
        impressions, clicks = (
            np.bincount(credited[counted], figures[test, counted], len(record.labels)).tolist()
            for figures in (traffic.impressions, traffic.clicks)
        )
        verdict = Verdict(judgement.verdict[test]) if len(record.labels) > 1 else Verdict.UNDECIDED
        monthly = _monthly_clicks(traffic.clicks[test, counted], judgement.beliefs.lift[test, credited[counted]])
        variants = variant_standings(record.labels, impressions, clicks, judgement.beliefs, test, monthly)
        if seen is not None:
            _split_lifts(variants, seen[test].tolist())
        days = int(np.isfinite(traffic.clicks[test]).sum())
        ending = Ending[verdict.name] if verdict else None
        standing = standing_of(record, variants, int(judgement.leader[test]), days, ending, monthly, design.titles)
        arrays = (
            traffic.clicks[[test]],
            traffic.impressions[[test]],
            traffic.position[[test]],
            judgement.credited[[test]],
        )
        yield standing, CreditedDays(record.rows[0].date, 0, len(record.labels), *arrays)


def _lift_in_impressions(traffic: Traffic, shown: Ints, exists: Bools, settling_days: int) -> Floats:
    impressions_alone = replace(traffic, clicks=traffic.impressions, rest_clicks=traffic.rest_impressions)
    return judge(impressions_alone, shown, exists, settling_days, titles=True).beliefs.lift


def _split_lifts(variants: Sequence[VariantStanding], seen: Sequence[float]) -> None:
    """Into the part from being seen more, and the rest, which is from being clicked more."""
    for variant in variants:
        own = variant.figures
        own["seen"] = seen[variant.number]
        own["clicked"] = (1 + own["lift"]) / (1 + own["seen"]) - 1


def _monthly_clicks(clicks: Floats, lifts: Floats) -> float:
    """What the page would get with its original, going by the latest of these days."""
    with_the_original = (clicks / (1 + lifts))[-RECENT_DAYS:]
    return float(with_the_original.mean()) * DAYS_A_MONTH if len(clicks) else 0


def _arrays(records: Sequence[LabelledRows[Day]], controls: Controls) -> tuple[Traffic, Ints]:
    """Each page starts at column 0. Rows of one day add up; a day with two variants is nobody's."""
    rows = [day for record in records for day in record.rows]
    page = np.repeat(np.arange(len(records)), [len(record.rows) for record in records])
    column = np.array([(day.date - record.rows[0].date).days for record in records for day in record.rows])
    shape = len(records), int(column.max()) + 1

    def add_up(figures: Sequence[float]) -> Floats:
        sums = np.zeros(shape)
        np.add.at(sums, (page, column), figures)
        return sums

    variant = np.concatenate([record.variants for record in records])
    shown = np.full(shape, NOBODY)
    shown[page, column] = variant
    mixed = shown[page, column] != variant
    shown[page[mixed], column[mixed]] = NOBODY

    present = add_up([1] * len(rows)) > 0
    ranked = add_up([day.impressions if day.position else 0 for day in rows])
    rest_clicks, rest_impressions = _control_arrays(records, controls, shape[1])
    traffic = Traffic(
        test=np.arange(len(records)),
        clicks=np.where(present, add_up([day.clicks for day in rows]), np.nan),
        impressions=np.where(present, add_up([day.impressions for day in rows]), np.nan),
        position=add_up([day.impressions * (day.position or 0) for day in rows]) / np.where(ranked, ranked, np.nan),
        new_baseline=np.zeros(shape, bool),
        rest_clicks=rest_clicks,
        rest_impressions=rest_impressions,
    )
    return traffic, shown


def _control_arrays(records: Sequence[LabelledRows[Day]], controls: Controls, days: int) -> Floats:
    """[clicks and impressions; page; day], NaN where there are none."""
    first_days = [record.rows[0].date for record in records]
    from_day = {
        first: np.array([controls.get(first + timedelta(column), (np.nan, np.nan)) for column in range(days)], float).T
        for first in set(first_days)
    }
    return np.stack([from_day[first] for first in first_days], axis=1)
