"""Where a test stands. `status`, `analyze`, the emails, the report and the export all read this one model."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Self

from seobandit.basics.labels import ORIGINAL
from seobandit.pages.snippet import Snippet
from seobandit.store.history import Instruction
from seobandit.store.tests import OUT_OF_PLAY, Ending, Figures, Outlook, State, Status, VariantFigures
from seobandit.words.wording import beside, signed

FIGURES_IN_JSON = ("impressions", "clicks", "alpha", "beta", "p_best", "lift", "lift_low", "lift_high")


@dataclass(frozen=True)
class Clicks:
    """An estimate with its 90% range."""

    likely: float
    low: float
    high: float

    @classmethod
    def of_lift(cls, figures: VariantFigures, base: float) -> Self:
        return cls(base * figures["lift"], base * figures["lift_low"], base * figures["lift_high"])

    @property
    def about(self) -> str:
        return signed(self.rounded(self.likely))

    @property
    def range(self) -> str:
        """In English."""
        return f"{signed(self.rounded(self.low))} to {signed(self.rounded(self.high))}"

    def rounded(self, clicks: float) -> int:
        return beside(clicks, max(-self.low, self.high))


@dataclass(frozen=True)
class VariantStanding:
    number: int
    label: str
    figures: VariantFigures
    measured: bool  # it has been shown for long enough that its figures mean something
    # Its own, on the test's first page. None where it keeps the page's, or a file gives only labels.
    description: str | None = None
    title: str | None = None
    text: str = ""  # the description that searchers get with it; "" is none
    idea: str | None = None
    monthly: Clicks = Clicks(0, 0, 0)  # extra, over the original
    retired: bool = False
    harmful: bool = False
    above: dict[str, float] = field(default_factory=dict)  # P(CTR > rate), by rate

    @property
    def snippet(self) -> Snippet:
        return Snippet(self.title, self.description)


@dataclass(frozen=True)
class PageStanding:
    url: str
    publisher: str
    by_hand: bool
    status: Status
    live: int | None
    target: int
    released: bool  # a later test has the page
    changed: bool  # since the test began
    crawled_on: date | None  # since its last change
    crawl_assumed: bool

    @property
    def in_play(self) -> bool:
        return self.live is not None and self.status not in OUT_OF_PLAY and not self.released


@dataclass(frozen=True)
class Standing:
    name: str
    state: State
    verdict: Ending | None
    leader: int  # once finished, the variant that stays
    figures: Figures
    variants: list[VariantStanding]

    # A test in a file has none of the rest.
    id: int = 0
    site_id: int = 0
    is_group: bool = False
    tests_titles: bool = False
    round: int = 1
    verdict_for: int | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None
    last_day: date | None = None  # the newest in its figures
    pages: int = 1
    url: str = ""  # with the next, of its first page
    title: str = ""

    # These cost more to read, so only `loading.in_full` fills them.
    members: Sequence[PageStanding] = ()
    deadline: date | None = None
    held_by: Instruction | None = None  # a pause or a freeze
    forecast: Sequence[Outlook] = ()

    @property
    def measured(self) -> bool:
        return any(variant.measured for variant in self.variants[1:])

    @property
    def best(self) -> VariantStanding:
        return self.variants[self.leader]

    @property
    def named(self) -> VariantStanding:
        """The variant that the verdict named, even if another has been chosen since."""
        return self.best if self.verdict_for is None else self.variants[self.verdict_for]

    @property
    def won(self) -> bool:
        return self.verdict == Ending.WINNER

    @property
    def keeps_a_challenger(self) -> bool:
        return self.state == State.FINISHED and self.leader != ORIGINAL

    @property
    def stakes(self) -> float:
        """Clicks a month that a challenger is likely to win or lose, with the page's size as a tie-break."""
        moved = max((abs(v.monthly.likely) for v in self.variants[1:] if v.measured and not v.retired), default=0)
        return moved + 0.001 * self.figures["monthly_clicks"]


def by_importance(tests: Iterable[Standing]) -> list[Standing]:
    return sorted(tests, key=lambda test: (test.state == State.PAUSED, not test.won, -test.stakes))


def as_json(tests: Iterable[Standing], **more: object) -> str:
    return json.dumps({"tests": list(map(_test_in_json, tests)), **more}, indent=2, allow_nan=False)


def _test_in_json(test: Standing) -> dict[str, object]:
    figures = test.figures
    return {
        "name": test.name,
        "state": test.state,
        "verdict": test.verdict,
        "leader": test.best.label,
        "data": {"days": figures["days"], "impressions": figures["impressions"], "clicks": figures["clicks"]},
        "variants": list(map(_variant_in_json, test.variants)),
    }


def _variant_in_json(variant: VariantStanding) -> dict[str, object]:
    fields: dict[str, object] = {"label": variant.label, "description": variant.description}
    fields |= {name: variant.figures.get(name) for name in FIGURES_IN_JSON}
    fields |= {"retired": variant.retired, "title": variant.title, "idea": variant.idea}
    return fields | {"above": variant.above} if variant.above else fields
