"""The searches that bring each page its clicks."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from urllib.parse import quote_plus

from seobandit.advice.brand import brand_pattern
from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.pages.urls import common_start, page_key
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.performance import ROWS_A_REQUEST, Counts, page_filters, rows
from seobandit.settings.model import SiteSettings

QUERY_DAYS = 30
TOP_QUERIES = 3
LEAST_SHARE = 0.1  # of the first query's impressions
MOST_REQUESTS = 5  # rows by page and query weigh most on Google's load quota

log = logging.getLogger(__name__)


def top_queries(console: SearchConsole, site: SiteSettings, urls: Sequence[str]) -> dict[str, list[str]]:
    """By URL, most clicks first. Branded queries are left out, and Google withholds rare ones.

    Advice is worth having without them, so a failure is only logged.
    """
    try:
        branded = re.compile(brand_pattern(site) or "(?!)")
        busiest = list(_busiest_rows(console, site.property, urls))
    except (ServiceError, UserError) as error:
        log.warning("The pages' top queries could not be read. %s", error)
        return {}
    found: dict[str, dict[str, Counts]] = defaultdict(dict)
    for (url, query), counts in busiest:
        if "#" not in url and not branded.search(query):
            found[page_key(url)].setdefault(query, counts)
    return {url: _top(found[page_key(url)]) for url in urls}


def search_link(query: str) -> str:
    return f"https://www.google.com/search?q={quote_plus(query)}"


def _top(queries: dict[str, Counts]) -> list[str]:
    best = sorted(queries, key=lambda query: (-queries[query].clicks, -queries[query].impressions, query))
    return [q for q in best[:TOP_QUERIES] if queries[q].impressions >= LEAST_SHARE * queries[best[0]].impressions]


def _busiest_rows(
    console: SearchConsole, site_property: str, urls: Sequence[str]
) -> Iterator[tuple[tuple[str, ...], Counts]]:
    filters = list(page_filters(urls))
    if len(filters) > MOST_REQUESTS:
        start = common_start([page_key(url) for url in urls])
        folder = re.sub(r"[^\w/.:-].*", "", start)  # as far as it has only one spelling
        filters = [{"dimension": "page", "operator": "contains", "expression": folder}]
    today = clock.today()
    for page_filter in filters:
        most = ROWS_A_REQUEST * (MOST_REQUESTS // len(filters))
        some = rows(
            console, site_property, today - timedelta(QUERY_DAYS), today, ["page", "query"], [page_filter], most=most
        )
        yield from some.items()
