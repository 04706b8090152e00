"""What a forecast needs to know of a page's recent traffic, in as few of Google's rows as will do."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from seobandit.basics import clock
from seobandit.pages.urls import page_key
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.performance import LONGEST_LAG, page_clicks, page_days, site_days
from seobandit.stats.forecast import TYPICAL_NOISE, page_noise

CLICKS_DAYS = 56
NOISE_DAYS = 84
MOST_HISTORIES = 200  # pages whose days are read, which takes a request or two; the rest are taken to be typical


@dataclass(frozen=True)
class PageTraffic:
    clicks_a_day: float = 0
    noise: float = TYPICAL_NOISE


def read_traffic(
    console: SearchConsole, site_property: str, urls: Sequence[str], histories: int = MOST_HISTORIES
) -> dict[str, PageTraffic]:
    """By page key, and empty if the site has no recent figures.

    Noise is measured for the `histories` busiest pages. On a quiet page, the chance in its few clicks outweighs it.
    """
    today = clock.today()
    days = sorted(site_days(console, site_property, today - timedelta(CLICKS_DAYS + LONGEST_LAG), today))[-CLICKS_DAYS:]
    if not days:
        return {}
    clicks = page_clicks(console, site_property, urls, days[0], days[-1])
    busiest = sorted(urls, key=lambda url: -clicks[page_key(url)])[:histories]
    noise = read_noise(console, site_property, busiest, days[-1])
    return {key: PageTraffic(total / len(days), noise.get(key, TYPICAL_NOISE)) for key, total in clicks.items()}


def read_noise(console: SearchConsole, site_property: str, urls: Sequence[str], last: date) -> dict[str, float]:
    """By page key."""
    keys = [page_key(url) for url in urls]
    days = [last - timedelta(back) for back in reversed(range(NOISE_DAYS))]
    found = page_days(console, site_property, urls, days[0], last)
    counts = np.array([found.get((key, day), (np.nan,) * 3) for key in keys for day in days], float)
    clicks, impressions, _ = counts.T.reshape(3, len(keys), NOISE_DAYS)
    return dict(zip(keys, page_noise(clicks, impressions).tolist(), strict=True))
