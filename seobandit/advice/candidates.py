"""A closer look at the pages that are shown: what is live, who searches for them, and what a test could prove."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from seobandit.advice.flaws import cut_off, missing_words, quoted_list, title_cut_off
from seobandit.advice.outlook import Forecaster, outlooks
from seobandit.advice.ranking import PageFigures
from seobandit.advice.searches import top_queries
from seobandit.pages.live import Healthy
from seobandit.pages.testable import Untestable, fetch_to_test
from seobandit.pages.text import plain
from seobandit.search_console.client import SearchConsole
from seobandit.settings.model import SiteSettings, SnippetField
from seobandit.stats.forecast import TYPICAL_NOISE
from seobandit.store.tests import Outlook


@dataclass(frozen=True)
class Candidate:
    figures: PageFigures
    title: str
    description: str | None  # None if the page cannot be tested
    obstacle: str  # why `add` would refuse it
    faults: list[str]
    queries: list[str]
    forecast: list[Outlook]  # with the next, for the page alone
    smallest_lift: float

    def current(self, field: SnippetField) -> str:
        return self.title if field == "title" else self.description or ""


def look_at(
    console: SearchConsole,
    site: SiteSettings,
    pages: Sequence[PageFigures],
    noise: Mapping[str, float],
    forecaster: Forecaster,
    field: SnippetField,
) -> dict[str, Candidate]:
    """By page key. The faults are those of `field`."""
    urls = [page.url for page in pages]
    queries = top_queries(console, site, urls)
    live = fetch_to_test(urls, site, titles_of=set(urls) if field == "title" else ())
    texts = {url: seen.snippet[field] for url, seen in live.items() if isinstance(seen, Healthy)}
    faults = _faults(texts, queries, field)
    ahead = forecaster.forecast(
        [page.clicks_a_day for page in pages], [noise.get(page.key, TYPICAL_NOISE) for page in pages]
    )

    def candidate(number: int, page: PageFigures) -> Candidate:
        seen = live[page.url]
        title, description = (seen.title, seen.description) if isinstance(seen, Healthy) else ("", None)
        return Candidate(
            figures=page,
            title=title,
            description=description,
            obstacle=seen.reason if isinstance(seen, Untestable) else "",
            faults=faults.get(page.url, []),
            queries=queries.get(page.url, []),
            forecast=outlooks(ahead.chance[number].tolist(), ahead.weeks[number].tolist()),
            smallest_lift=float(ahead.smallest_lift[number]),
        )

    return {page.key: candidate(number, page) for number, page in enumerate(pages)}


def _faults(texts: Mapping[str, str], queries: Mapping[str, list[str]], field: SnippetField) -> dict[str, list[str]]:
    """By URL. Each completes "the description is ..." or "the title is ..."."""
    sharing = defaultdict(list)
    for url, text in texts.items():
        sharing[plain(text)].append(url)
    faults = {}
    for url, text in texts.items():
        own = _title_faults(text, queries.get(url, [])) if field == "title" else _description_faults(text)
        faults[url] = _duplicates(url, sharing[plain(text)]) + own if text else ["missing"]
    return faults


def _duplicates(url: str, sharing: list[str]) -> list[str]:
    if len(sharing) == 1:
        return []
    other = sharing[1] if sharing[0] == url else sharing[0]
    more = f" and {len(sharing) - 2:,} more" if len(sharing) > 2 else ""
    return [f"duplicated on {other}{more}"]


def _description_faults(description: str) -> list[str]:
    cut = cut_off(description)
    return [f"cut off on {cut[0]}"] if cut else []


def _title_faults(title: str, queries: list[str]) -> list[str]:
    faults = ["too wide"] if title_cut_off(title) else []
    if words := missing_words(title, queries[:1]):
        faults.append(f"without the top query's {quoted_list(words)}")
    return faults
