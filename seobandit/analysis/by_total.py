"""Bare totals: a Beta for each variant, and no verdict."""

from collections.abc import Sequence

from seobandit.analysis.records import LabelledRows, standing_of, variant_standings
from seobandit.policy.facts import NOBODY
from seobandit.reports.standing import Standing
from seobandit.sheets.days import Day
from seobandit.sheets.figures import FigureRow
from seobandit.stats.beta import from_totals


def judge_totals[FileRow: (Day, FigureRow)](
    records: Sequence[LabelledRows[FileRow]], prior: tuple[float, float]
) -> list[Standing]:
    return [_standing(record, prior) for record in records]


def _standing[FileRow: (Day, FigureRow)](record: LabelledRows[FileRow], prior: tuple[float, float]) -> Standing:
    clicks, impressions = [0] * len(record.labels), [0] * len(record.labels)
    for row, variant in zip(record.rows, record.variants, strict=True):
        if variant != NOBODY:
            clicks[variant] += row.clicks
            impressions[variant] += row.impressions
    beliefs = from_totals([clicks], [impressions], prior)
    leader = int((beliefs.alpha / (beliefs.alpha + beliefs.beta))[0].argmax())
    variants = variant_standings(record.labels, impressions, clicks, beliefs, 0)
    return standing_of(record, variants, leader, days=0)
