"""A site's pages, those furthest below the usual CTR first."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import urlsplit

import numpy as np

from seobandit.advice.brand import brand_pattern
from seobandit.advice.curve import shortfall, usual_ctr
from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.pages.urls import clean_url, page_key
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.performance import LONGEST_LAG, Counts, rows, site_days
from seobandit.settings.model import SiteSettings

RANKING_DAYS = 28  # whole weeks
SLIGHT_SHORTFALL = 1 / 3  # clicks a day; below this, a busier page is the better bet
NOTHING = Counts(0, 0, 0)
FILE_ADDRESS = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|xml|json|zip|epub|kml|jpe?g|png|gif|webp|avif|svg|mp[34]|webm|mov)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PageFigures:
    url: str  # as Google spells it
    key: str
    clicks_a_day: float = 0  # from every query, since a test counts them all
    branded_a_day: float = 0
    position: float = 0  # with the rest, without branded queries; 0 where there are no others
    ctr: float = 0
    usual_ctr: float = 0
    usual_a_day: float = 0  # the clicks that the usual CTR would bring
    shortfall_a_day: float = 0

    @property
    def unbranded_a_day(self) -> float:
        return self.clicks_a_day - self.branded_a_day


@dataclass(frozen=True)
class Ranking:
    first: date
    last: date
    pages: list[PageFigures]


def rank_pages(console: SearchConsole, site: SiteSettings) -> Ranking:
    today = clock.today()
    days = site_days(console, site.property, today - timedelta(RANKING_DAYS + LONGEST_LAG), today)
    if not days:
        return Ranking(today - timedelta(RANKING_DAYS), today, [])
    last = max(days)
    first = max(min(days), last - timedelta(RANKING_DAYS - 1))
    everything = rows(console, site.property, first, last, ["page"])
    # Asking for the queries without the brand would lose the anonymised ones too, so the branded are taken away.
    brand = {"dimension": "query", "operator": "includingRegex", "expression": brand_pattern(site)}
    branded = rows(console, site.property, first, last, ["page"], [brand]) if brand["expression"] else {}
    keys = {url: key for (url,) in everything if (key := _testable_key(url))}
    return Ranking(first, last, _ranked(_by_page(everything, keys), _by_page(branded, keys), (last - first).days + 1))


def _by_page(found: dict[tuple[str, ...], Counts], keys: dict[str, str]) -> dict[str, tuple[str, Counts]]:
    """By page key, its busiest spelling and the counts of them all."""
    pages: dict[str, tuple[str, Counts]] = {}
    for (url,), counts in found.items():
        if counts.impressions and (key := keys.get(url)):
            earlier = pages.get(key)
            pages[key] = (earlier[0], earlier[1].plus(counts)) if earlier else (url, counts)
    return pages


def _testable_key(url: str) -> str | None:
    """None for a file, a jump link, an app's link or an address with tracking parameters."""
    try:
        if "#" in url or not url.startswith(("http://", "https://")) or FILE_ADDRESS.search(urlsplit(url).path):
            return None
        key = page_key(url)
        return None if "?" in url and page_key(clean_url(url)) != key else key
    except UserError, ValueError:
        return None


def _ranked(
    pages: dict[str, tuple[str, Counts]], branded: dict[str, tuple[str, Counts]], days: int
) -> list[PageFigures]:
    if not pages:
        return []
    total = np.array([counts for _, counts in pages.values()], float)
    brand = np.array([branded.get(key, ("", NOTHING))[1] for key in pages], float)
    for table in (total, brand):
        table[:, 2] *= table[:, 1]  # positions add up by impression
    clicks, impressions, positions = np.maximum(total - brand, 0).T
    seen = impressions > 0
    position, ctr, usual = np.zeros((3, len(pages)))
    position[seen] = np.maximum(positions[seen] / impressions[seen], 1)
    ctr[seen] = np.minimum(clicks[seen] / impressions[seen], 1)
    usual[seen] = usual_ctr(clicks[seen], impressions[seen], position[seen])
    expected = usual * impressions
    lacking = shortfall(clicks, expected)
    columns = np.array(
        [total[:, 0] / days, brand[:, 0] / days, position, ctr, usual, expected / days, lacking / days]
    ).T
    figures = [
        PageFigures(url, key, *own) for (key, (url, _)), own in zip(pages.items(), columns.tolist(), strict=True)
    ]
    return sorted(
        figures, key=lambda page: (-max(page.shortfall_a_day, SLIGHT_SHORTFALL), -page.unbranded_a_day, page.key)
    )
