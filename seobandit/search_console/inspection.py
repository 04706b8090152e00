"""When Google last crawled each page, and how that went, by URL Inspection."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import quote

from seobandit.basics.errors import ServiceError
from seobandit.basics.long_work import track
from seobandit.pages.urls import page_key
from seobandit.search_console.refusals import QuotaSpent, Throttled
lazy from seobandit.search_console.client import SearchConsole

AT_ONCE = 10  # each answer takes Google about six seconds
FAILED_INSPECTIONS_IN_A_ROW = 10
WINDOW_SECONDS = 60
FINE_FETCH_STATES = (None, "SUCCESSFUL", "PAGE_FETCH_STATE_UNSPECIFIED")
FETCH_FAILURES = {
    "SOFT_404": "it looked empty or like an error page (soft 404)",
    "BLOCKED_ROBOTS_TXT": "robots.txt blocks it",
    "NOT_FOUND": "it was not found (404)",
    "ACCESS_DENIED": "the site asked for a password (401)",
    "ACCESS_FORBIDDEN": "the site refused Google (403)",
    "BLOCKED_4XX": "the site refused Google (4xx)",
    "SERVER_ERROR": "the server had an error (5xx)",
    "REDIRECT_ERROR": "its redirect did not work",
}


@dataclass(frozen=True)
class Inspection:
    last_crawl: datetime | None  # None if Google has never read the page, or if its last try failed
    link: str | None  # to the same result in Search Console
    crawl_failure: str | None = None  # why its last try failed
    other_canonical: str | None = None  # the page that Google shows in place of this one


@dataclass
class Inspections:
    pages: dict[str, Inspection] = field(default_factory=dict)  # a page that failed is absent
    failure: ServiceError | None = None


def inspect_page(console: SearchConsole, site_property: str, url: str) -> Inspection:
    result = console.inspect(site_property, url)
    status = result.get("indexStatusResult", {})
    state, tried_at = status.get("pageFetchState"), status.get("lastCrawlTime")
    failure = None if state in FINE_FETCH_STATES else FETCH_FAILURES.get(state, f"it reports {state}")
    canonical = status.get("googleCanonical") or url
    return Inspection(
        last_crawl=datetime.fromisoformat(tried_at) if tried_at and not failure else None,
        link=result.get("inspectionResultLink"),
        crawl_failure=failure,
        other_canonical=canonical if page_key(canonical) != page_key(url) else None,
    )


def inspect_pages(console: SearchConsole, site_property: str, urls: Sequence[str], a_minute: int) -> Inspections:
    found = Inspections()
    recent: deque[float] = deque(maxlen=a_minute)
    turn = threading.Lock()
    failures = 0

    def inspect(url: str) -> None:
        nonlocal failures
        with turn:
            if failures >= FAILED_INSPECTIONS_IN_A_ROW or isinstance(found.failure, QuotaSpent | Throttled):
                return
            if len(recent) == a_minute:
                time.sleep(max(0, recent[0] + WINDOW_SECONDS - time.monotonic()))
            recent.append(time.monotonic())
        try:
            found.pages[url] = inspect_page(console, site_property, url)
        except ServiceError as error:
            found.failure = error
            failures += 1
        else:
            failures = 0

    with ThreadPoolExecutor(AT_ONCE) as pool:
        deque(track(pool.map(inspect, urls), "Asking Google about crawls", len(urls)), maxlen=0)
    return found


def property_link(site_property: str) -> str:
    """Only Google can make a link to one page's inspection; from here the user pastes the URL."""
    return f"https://search.google.com/search-console?resource_id={quote(site_property, safe='')}"
