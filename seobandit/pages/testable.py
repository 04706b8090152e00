"""Whether a test of a page could work, checked before one starts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from seobandit.pages import scripts
from seobandit.pages.download import Download
from seobandit.pages.fetch import fetch_each
from seobandit.pages.live import Broken, Healthy, Unknown, canonical_links, read_page
from seobandit.pages.robots import blocked_for_google
from seobandit.settings.model import SiteSettings

SCRIPTS_ARE_NOT_RUN = "Google runs scripts and seobandit does not, so it cannot tell which text Google sees."
BLOCKED = "The site's robots.txt blocks Google from this page, so it would never see a new text. Allow the page there."


@dataclass(frozen=True)
class Untestable:
    reason: str  # whole sentences, with the fix


@dataclass(frozen=True)
class _Checked:
    page: Healthy
    script_sets_title: bool


def fetch_to_test(
    urls: Sequence[str], site: SiteSettings, titles_of: Collection[str] = ()
) -> dict[str, Healthy | Untestable]:
    """`titles_of` holds the URLs whose titles are to be tested too."""
    headers = site.request_headers()
    found = fetch_each(urls, headers, lambda download: _check(download, site))
    blocked = blocked_for_google([url for url, page in found.items() if isinstance(page, _Checked)], headers)

    def judge(url: str, checked: _Checked | Untestable | Broken | Unknown) -> Healthy | Untestable:
        if isinstance(checked, Broken | Unknown):
            return Untestable(f"The page {checked.reason.rstrip('.')}.")
        if isinstance(checked, Untestable):
            return checked
        if url in blocked:
            return Untestable(BLOCKED)
        if checked.script_sets_title and url in titles_of:
            return _set_by_a_script("title")
        return checked.page

    return {url: judge(url, checked) for url, checked in found.items()}


def _check(found: Download, site: SiteSettings) -> _Checked | Untestable | Broken | Unknown:
    page = read_page(found)
    if not isinstance(page, Healthy):
        return page
    html = found.html
    if site.publisher.kind == "cloudflare" and scripts.hydrates(html):
        return Untestable(
            "The page's framework (such as Next.js or Nuxt) rebuilds its title and description in the browser, so "
            "Google would not see the Cloudflare Worker's text. Use the file publisher for this site."
        )
    if len(page.descriptions) > 1:
        return Untestable(
            f"The page has {len(page.descriptions)} description tags, and Google may read any. Leave one."
        )
    if scripts.sets_description(html):
        return _set_by_a_script("description")
    if scripts.is_empty_app(html) and not _head_is_the_pages_own(found):
        return Untestable(
            f"The page is empty until its scripts run, and they probably set its description. {SCRIPTS_ARE_NOT_RUN} "
            "Have the server send each page's own title, description and canonical link."
        )
    return _Checked(page, scripts.sets_title(html))


def _head_is_the_pages_own(found: Download) -> bool:
    """A head that is shared by a whole app cannot name this page as its canonical."""
    return bool(canonical_links(found.response, found.html))


def _set_by_a_script(field: str) -> Untestable:
    return Untestable(
        f"A script on the page sets its {field}. {SCRIPTS_ARE_NOT_RUN} "
        f"Have the server send the {field}, and take it out of the script."
    )
