"""A file's rows as tests: one a page, each with its variants in order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from seobandit.basics.errors import UserError
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.basics.limits import MAX_VARIANTS
from seobandit.policy.facts import NOBODY
from seobandit.reports.standing import Clicks, Standing, VariantStanding
from seobandit.sheets.days import Day
from seobandit.sheets.figures import FigureRow
from seobandit.sheets.plan_headers import means_original
from seobandit.sheets.table import name_key
from seobandit.stats.beliefs import Beliefs
from seobandit.store.tests import Ending, Figures, State, VariantFigures


@dataclass(frozen=True)
class LabelledRows[FileRow: (Day, FigureRow)]:
    name: str
    labels: list[str]  # as first typed; the original's is first
    rows: list[FileRow]
    variants: list[int]  # each row's, or NOBODY


def split_by_page[FileRow: (Day, FigureRow)](
    rows: Iterable[FileRow], name_without_page: str
) -> list[LabelledRows[FileRow]]:
    pages: dict[str, list[FileRow]] = defaultdict(list)
    for row in rows:
        pages[row.page].append(row)
    if "" in pages and len(pages) > 1:
        raise UserError(f"{name_without_page} names the page on some rows only. Fill the page in on every row.")
    return [_labelled(page or name_without_page, rows) for page, rows in pages.items()]


def _labelled[FileRow: (Day, FigureRow)](name: str, rows: list[FileRow]) -> LabelledRows[FileRow]:
    spellings: dict[str, str] = {}
    for label in dict.fromkeys(row.variant for row in rows if row.variant):
        spellings.setdefault(name_key(label), label)
    if len(spellings) > MAX_VARIANTS:
        raise UserError(f"{name} has {len(spellings):,} variants; the limit is {MAX_VARIANTS}, with the original.")
    # The first is the original, unless another is called so.
    labels = sorted(spellings.values(), key=lambda label: not means_original(label)) or [LABELS[ORIGINAL]]
    numbers = {name_key(label): number for number, label in enumerate(labels)}
    return LabelledRows(name, labels, rows, [numbers.get(name_key(row.variant), NOBODY) for row in rows])


def standing_of[FileRow: (Day, FigureRow)](
    record: LabelledRows[FileRow],
    variants: list[VariantStanding],
    leader: int,
    days: int,
    verdict: Ending | None = None,
    monthly_clicks: float = 0,
    titles: bool = False,
) -> Standing:
    figures = Figures(
        days=days,
        impressions=sum(row.impressions for row in record.rows),
        clicks=sum(row.clicks for row in record.rows),
        monthly_clicks=monthly_clicks,
        variants=[variant.figures for variant in variants],
    )
    state = State.FINISHED if verdict else State.RUNNING
    return Standing(record.name, state, verdict, leader, figures, variants, tests_titles=titles)


def variant_standings(
    labels: Sequence[str],
    impressions: Sequence[float],
    clicks: Sequence[float],
    beliefs: Beliefs,
    test: int,
    monthly_clicks: float = 0,
) -> list[VariantStanding]:
    believed = {name: figures[test].tolist() for name, figures in vars(beliefs).items()}

    def standing(variant: int) -> VariantStanding:
        raw = {"days": 0, "impressions": int(impressions[variant]), "clicks": int(clicks[variant]), "position": None}
        figures = cast(VariantFigures, raw | {name: own[variant] for name, own in believed.items()})
        monthly = Clicks.of_lift(figures, monthly_clicks)
        return VariantStanding(variant, labels[variant], figures, measured=bool(impressions[variant]), monthly=monthly)

    return [standing(variant) for variant in range(len(labels))]
