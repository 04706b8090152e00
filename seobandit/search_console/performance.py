"""Final clicks, impressions and position, by Pacific day."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from seobandit.pages.urls import page_key
lazy from seobandit.search_console.client import Json, SearchConsole

LONGEST_LAG = 14  # days by which the final figures may trail
ROWS_A_REQUEST = 25_000
FILTER_BYTES = 4096  # Google's limit may count characters, but bytes are safe either way
URL_TAIL = 40  # characters; enough to tell most pages apart, and a hundred fit in one filter


class Counts(NamedTuple):
    clicks: int
    impressions: int
    position: float

    def plus(self, other: Counts) -> Counts:
        impressions = self.impressions + other.impressions
        position = (self.position * self.impressions + other.position * other.impressions) / max(impressions, 1)
        return Counts(self.clicks + other.clicks, impressions, position)


def rows(
    console: SearchConsole,
    site_property: str,
    first: date,
    last: date,
    dimensions: Sequence[str],
    filters: Sequence[Json] = (),
    most: float = math.inf,
) -> dict[tuple[str, ...], Counts]:
    """Every row, or about the `most` busiest, by its keys. Ties are ordered at random, so a row may come twice."""
    body = {
        "startDate": first.isoformat(),
        "endDate": last.isoformat(),
        "dimensions": list(dimensions),
        "dimensionFilterGroups": [{"filters": list(filters)}] if filters else [],
        "type": "web",
        "aggregationType": "byPage",
        "dataState": "final",
        "rowLimit": ROWS_A_REQUEST,
    }
    found = {}
    start = 0
    while True:
        batch = console.query(site_property, body | {"startRow": start}).get("rows", [])
        for row in batch:
            counts = Counts(round(row["clicks"]), round(row["impressions"]), row["position"])
            found[tuple(row.get("keys", ()))] = counts
        start += len(batch)
        if len(batch) < ROWS_A_REQUEST or start >= most:
            return found


def site_days(console: SearchConsole, site_property: str, first: date, last: date) -> dict[date, Counts]:
    found = rows(console, site_property, first, last, ["date"])
    return {date.fromisoformat(day): counts for (day,), counts in found.items() if counts.impressions}


def page_days(
    console: SearchConsole, site_property: str, urls: Sequence[str], first: date, last: date
) -> dict[tuple[str, date], Counts]:
    """By page key and day. A day without impressions has no row."""
    day_of = cache(date.fromisoformat)
    found: dict[tuple[str, date], Counts] = {}
    for key, (day, _), counts in _rows_of_pages(console, site_property, urls, first, last, ["date", "page"]):
        cell = key, day_of(day)
        found[cell] = found[cell].plus(counts) if cell in found else counts
    return found


def page_clicks(
    console: SearchConsole, site_property: str, urls: Sequence[str], first: date, last: date
) -> dict[str, int]:
    """Each page's total, by page key."""
    clicks = dict.fromkeys(map(page_key, urls), 0)
    for key, _, counts in _rows_of_pages(console, site_property, urls, first, last, ["page"]):
        clicks[key] += counts.clicks
    return clicks


def _rows_of_pages(
    console: SearchConsole, site_property: str, urls: Sequence[str], first: date, last: date, dimensions: Sequence[str]
) -> Iterator[tuple[str, tuple[str, ...], Counts]]:
    """Each row of these pages, after its page key. The page is the last of the dimensions."""
    key_of = cache(page_key)
    wanted = set(map(key_of, urls))
    found: dict[tuple[str, ...], Counts] = {}
    for page_filter in page_filters(urls):
        found |= rows(console, site_property, first, last, dimensions, [page_filter])
    for keys, counts in found.items():
        url = keys[-1]
        # A jump link's row repeats its page's appearance.
        if counts.impressions and "#" not in url and key_of(url) in wanted:
            yield key_of(url), keys, counts


def page_filters(urls: Iterable[str]) -> Iterator[Json]:
    """Filters that between them match these pages however Google spells them, and a few others.

    Asking only for these pages keeps a large site's rows under Google's daily cap.
    """
    batches: list[str] = []
    for tail in sorted({tail for url in urls for tail in _tails(url)}):
        if batches and len(_expression(f"{batches[-1]}|{tail}").encode()) <= FILTER_BYTES:
            batches[-1] += f"|{tail}"
        else:
            batches.append(tail)
    for batch in batches:
        yield {"dimension": "page", "operator": "includingRegex", "expression": _expression(batch)}


def _expression(tails: str) -> str:
    return f"(?i)({tails})$"


def _tails(url: str) -> set[str]:
    parts = urlsplit(url)
    path = parts.path + (f"?{parts.query}" if parts.query else "")
    if len(path) < URL_TAIL // 4:  # "/" alone would match most of a site
        path = urlsplit(page_key(url)).netloc + path
    decoded = unquote(path)
    encoded = re.sub(r"[^\x00-\x7f]+", lambda letters: quote(letters[0]), decoded)
    # Punctuation may come as itself or as %XX. A dot is left to match itself.
    return {re.sub(r"[^\w/%.-]", ".{1,3}", spelling[-URL_TAIL:]) for spelling in (path, decoded, encoded)}
