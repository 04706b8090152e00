"""Groups of similar pages that are each too small to test alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from seobandit.advice.outlook import Forecaster
from seobandit.advice.ranking import PageFigures
from seobandit.pages.urls import LANGUAGE_FOLDER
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


def by_pattern(keys: Iterable[str]) -> dict[str, list[str]]:
    """Page keys by a pattern such as example.com/products/*. Such pages probably share a template."""
    kinds: dict[tuple[object, ...], dict[str, list[str]]] = defaultdict(dict)
    for key in keys:
        host, steps = _host_and_steps(key)
        if any(steps):  # a home page is like no other
            has_query = steps[-1].startswith("?")
            kinds[host, len(steps), has_query, *_section(steps)][key] = [host, *steps]
    patterns: dict[str, list[str]] = defaultdict(list)
    for pages in kinds.values():
        pattern = "/".join(map(_common_step, zip(*pages.values(), strict=True)))
        patterns[unquote(pattern.replace("/?", "?"))] += pages
    return patterns


def _host_and_steps(key: str) -> tuple[str, list[str]]:
    """A query is the last step."""
    parts = urlsplit(key)
    steps = parts.path.strip("/").split("/")
    return parts.netloc, [*steps, f"?{parts.query}"] if parts.query else steps


def _section(steps: list[str]) -> list[str]:
    """The first folder, after any language's. A number, such as a year, names no section."""
    depth = 2 if LANGUAGE_FOLDER.fullmatch(steps[0]) else 1
    return ["*" if folder.isdecimal() else folder for folder in steps[:-1][:depth]]


def _common_step(steps: Sequence[str]) -> str:
    if len(set(steps)) == 1:
        return steps[0]
    return "?*" if steps[0].startswith("?") else "*"
