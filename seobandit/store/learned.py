"""What a site's tests have taught, as the last run recorded it in Site.figures."""

from typing import Any, TypedDict

from seobandit.settings.model import SnippetField
from seobandit.stats.prior import TYPICAL_CRAWL_GAP, Prior
from seobandit.stats.total import Total
from seobandit.store.sites import Site


class IdeaFigures(TypedDict):
    name: str
    field: SnippetField
    pages: int  # of the tests that have shown it
    lift: float  # on the average page, with its 90% range
    lift_low: float
    lift_high: float


def worth_of(site: Site) -> Total:
    """The extra clicks a month from the challengers that finished tests left on its pages."""
    return Total(**_figures(site).get("worth", {}))


def while_testing_of(site: Site) -> Total:
    """The clicks that challengers have won, or lost, on the days of their tests."""
    return Total(**_figures(site).get("while_testing", {}))


def ideas_of(site: Site) -> list[IdeaFigures]:
    """Those that several tests have shown. The best comes first."""
    return list(_figures(site).get("ideas", []))


def prior_of(site: Site, titles: bool = False) -> Prior:
    stored = _figures(site).get("priors", {}).get("title" if titles else "description")
    return Prior(**stored) if stored else Prior.at_first(titles)


def crawl_gap_of(site: Site) -> float:
    """The mean days that its pages wait for Google's next crawl."""
    return float(_figures(site).get("crawl_gap", TYPICAL_CRAWL_GAP))


def _figures(site: Site) -> dict[str, Any]:
    return site.figures or {}
