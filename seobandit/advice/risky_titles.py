"""Pages whose title is tested only if the user insists."""

import logging
from collections.abc import Sequence
from urllib.parse import urlsplit

from seobandit.advice.ranking import PageFigures, rank_pages
from seobandit.basics.errors import ServiceError
from seobandit.pages.urls import LANGUAGE_FOLDER, page_key
from seobandit.search_console.client import SearchConsole
from seobandit.settings.model import SiteSettings

BRANDED_SHARE = 0.5  # of a page's clicks
HOME_PAGE_NAMES = ("", "index.html", "index.htm", "index.php")
UNCHECKED = "may live on searches for the brand (Google did not answer: try again later)"

log = logging.getLogger(__name__)


def title_risks(urls: Sequence[str], site: SiteSettings, console: SearchConsole | None) -> dict[str, str]:
    """By URL, for the risky pages only. Without Google, no page is known to be safe."""
    if not console:
        return dict.fromkeys(urls, UNCHECKED)
    try:
        known = {page.key: page for page in rank_pages(console, site).pages}
    except ServiceError as error:
        log.warning("The pages' branded searches could not be read. %s", error)
        return dict.fromkeys(urls, UNCHECKED)
    pages = {url: known.get(page_key(url), PageFigures(url, page_key(url))) for url in urls}
    return {url: risk for url, page in pages.items() if (risk := title_risk(page, site))}


def title_risk(page: PageFigures, site: SiteSettings) -> str | None:
    """Completes "the page ..."."""
    if _is_home_page(page.key, site):
        return "is a home page, whose title names the whole site in Google"
    if page.branded_a_day > BRANDED_SHARE * page.clicks_a_day:
        return f"gets {page.branded_a_day / page.clicks_a_day:.0%} of its clicks from searches for the brand"
    return None


def _is_home_page(key: str, site: SiteSettings) -> bool:
    """Of the host, of one of its languages, or of a property that is a folder."""
    address = urlsplit(key)
    if address.query:
        return False
    folders = [step for step in address.path.split("/") if step not in HOME_PAGE_NAMES]
    is_language_root = len(folders) == 1 and bool(LANGUAGE_FOLDER.fullmatch(folders[0]))
    is_property_root = site.property.startswith("http") and key.rstrip("/") == page_key(site.property).rstrip("/")
    return not folders or is_language_root or is_property_root
