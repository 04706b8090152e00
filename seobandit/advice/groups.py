"""Groups of similar pages that are each too small to test alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from seobandit.advice.outlook import Forecaster
from seobandit.advice.ranking import PageFigures
from seobandit.advice.url_patterns import by_pattern
from seobandit.stats.forecast import LIFTS

SMALL = 0.15  # a page is small if it could not prove this lift alone
FEWEST_PAGES = 5
MOST_PAGES_A_GROUP = 300  # each has to be fetched, and the quietest add little


@dataclass(frozen=True)
class Group:
    name: str
    pages: list[PageFigures]  # the busiest first
    smallest_lift: float

    @property
    def clicks_a_day(self) -> float:
        return sum(page.clicks_a_day for page in self.pages)

    @property
    def shortfall_a_day(self) -> float:
        """Of the pages together, whose luck evens out."""
        return max(sum(page.usual_a_day - page.unbranded_a_day for page in self.pages), 0)


def propose_groups(pages: Sequence[PageFigures], forecaster: Forecaster) -> list[Group]:
    """Those that could prove something, those furthest below the usual CTR first."""
    alone = forecaster.forecast([page.clicks_a_day for page in pages]).smallest_lift
    small = {page.key: page for page, lift in zip(pages, alone, strict=True) if lift > SMALL}
    busiest_first = sorted(small, key=lambda key: (-small[key].clicks_a_day, key))
    groups = [
        group
        for pattern, keys in by_pattern(busiest_first).items()
        if (group := group_of(pattern, [small[key] for key in keys[:MOST_PAGES_A_GROUP]], forecaster))
    ]
    return sorted(groups, key=lambda group: (-group.shortfall_a_day, -group.clicks_a_day, group.name))


def group_of(name: str, pages: list[PageFigures], forecaster: Forecaster) -> Group | None:
    """None where the pages are too few, or too small even together."""
    if len(pages) < FEWEST_PAGES:
        return None
    lift = float(forecaster.forecast(sum(page.clicks_a_day for page in pages), pages=len(pages)).smallest_lift)
    return Group(name, pages, lift) if lift <= max(LIFTS) else None
