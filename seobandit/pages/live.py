"""What a public page says about itself."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin

import httpx2
from selectolax.lexbor import LexborHTMLParser

from seobandit.pages.download import MEGABYTES_A_PAGE, Download
from seobandit.pages.markup import attributes, first_text
from seobandit.pages.placeholders import is_maintenance_notice, is_robot_check
from seobandit.pages.snippet import Snippet
from seobandit.pages.urls import page_key

CHALLENGE_ADDRESS = re.compile(r"captcha|/challenge\b|/cdn-cgi/|queue-it", re.IGNORECASE)
REFRESH = re.compile(r"""\s*(?P<seconds>\d+)[\d.]*[\s;,]+(url\s*=\s*)?['"]?(?P<address>[^'"]*)""", re.IGNORECASE)
END_OF_HEAD = re.compile("</head|<body", re.IGNORECASE)
LONGEST_REDIRECT_SECONDS = 30  # a later refresh ends an idle session, and visitors read the page first
ROBOTS_SETTINGS = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
FIREWALL_FIX = "If a firewall is in the way, let seobandit through with the site's `headers_env` setting."
CLOUDFLARE_FIX = "No header gets past Cloudflare's Bot Fight Mode: allow this computer's address in an IP Access rule."


@dataclass(frozen=True)
class Healthy:
    title: str
    descriptions: tuple[str, ...]  # one a tag; tags that say the same count once

    @property
    def description(self) -> str:
        return self.descriptions[0] if self.descriptions else ""

    @property
    def snippet(self) -> Snippet:
        return Snippet(self.title, self.description)


@dataclass(frozen=True)
class Broken:
    """Google will not show this page's description."""

    reason: str  # completes "the page ..."


@dataclass(frozen=True)
class Unknown:
    """We could not see the page, which says nothing about what Google sees."""

    reason: str


LivePage = Healthy | Broken | Unknown


def read_page(found: Download) -> LivePage:
    response = found.response
    url, status = str(response.url), response.status_code
    if response.has_redirect_location:
        return _redirect(response, urljoin(url, response.headers["location"]), permanent=status in (301, 308))
    if status in (404, 410):
        return Broken(f"is not found ({status})")
    if status >= 500:
        return Unknown(f"answered with status {status}.")
    if status != 200:
        return Unknown(f"answered with status {status}. {_firewall_fix(response)}")
    if "html" not in response.headers.get("content-type", "html").lower():
        return Unknown("is not an HTML page.")
    html = found.html
    descriptions = dict.fromkeys(attributes(html, 'meta[name="description" i]', "content"))
    page = Healthy(first_text(html, "title:not(svg title)"), tuple(descriptions))
    return _refresh(response, html) or _placeholder(found, page) or _hidden_from_google(response, html) or page


def _firewall_fix(response: httpx2.Response) -> str:
    behind_cloudflare = "cf-mitigated" in response.headers or response.headers.get("server") == "cloudflare"
    return f"{FIREWALL_FIX} {CLOUDFLARE_FIX}" if behind_cloudflare else FIREWALL_FIX


def _redirect(response: httpx2.Response, target: str, permanent: bool) -> Broken | Unknown:
    if CHALLENGE_ADDRESS.search(target) or page_key(target) == page_key(str(response.url)):
        return Unknown(f"answered with a check for robots. {_firewall_fix(response)}")
    if permanent:
        return Broken(f"redirects to {target}")
    # Google keeps such a page in its results, and shops that redirect by country spare its crawler.
    return Unknown(
        f"redirects temporarily to {target}, so it cannot be read. If the site redirects visitors by their country, "
        "exempt seobandit or run it from the page's own country."
    )


def _refresh(response: httpx2.Response, html: LexborHTMLParser) -> Broken | Unknown | None:
    """Google takes an instant refresh to another page for a permanent redirect, and a delayed one for a temporary."""
    url = str(response.url)
    for line in response.headers.get_list("refresh") + attributes(html, 'meta[http-equiv="refresh" i]', "content"):
        if refresh := REFRESH.match(line):
            seconds, target = float(refresh["seconds"]), urljoin(_base(url, html), refresh["address"].strip() or url)
            if seconds <= LONGEST_REDIRECT_SECONDS and page_key(target) != page_key(url):
                return _redirect(response, target, permanent=seconds == 0)
    return None


def _placeholder(found: Download, page: Healthy) -> Unknown | None:
    if found.cut_short and _lacks_part_of_its_head(found, page):
        return Unknown(
            f"does not finish its head, with the title and description, within {MEGABYTES_A_PAGE} MB. "
            "Have them sent first, ahead of large scripts and styles."
        )
    if is_maintenance_notice(found.html, page.title, bool(page.description)):
        return Unknown("shows a maintenance notice in place of its content.")
    if _is_empty(found, page) or is_robot_check(found.html, page.title, bool(page.description)):
        fix = _firewall_fix(found.response)
        return Unknown(f"answered with a check for robots, or a page that is empty until scripts run. {fix}")
    return None


def _has_snippet(page: Healthy) -> bool:
    return bool(page.title or page.descriptions)


def _lacks_part_of_its_head(found: Download, page: Healthy) -> bool:
    return not _has_snippet(page) or not END_OF_HEAD.search(found.text)


def _is_empty(found: Download, page: Healthy) -> bool:
    if _has_snippet(page) or canonical_links(found.response, found.html):
        return False
    is_filled_later = found.html.css_first("script, iframe") is not None
    return is_filled_later or found.html.css_first("body *") is None


def _hidden_from_google(response: httpx2.Response, html: LexborHTMLParser) -> Broken | None:
    in_page = attributes(html, 'meta[name="robots" i], meta[name="googlebot" i]', "content")
    rules = {rule for line in in_page + response.headers.get_list("x-robots-tag") for rule in _rules_for_google(line)}
    if rules & {"noindex", "none"}:
        return Broken("is marked noindex")
    if rules & {"nosnippet", "max-snippet:0"}:
        return Broken("is marked nosnippet")
    for canonical in canonical_links(response, html):
        if page_key(canonical) != page_key(str(response.url)):
            return Broken(f"names another page as its canonical, {canonical}")
    return None


def canonical_links(response: httpx2.Response, html: LexborHTMLParser) -> list[str]:
    url = str(response.url)
    base = _base(url, html)
    links = [urljoin(base, href) for href in attributes(html, 'head link[rel~="canonical" i]', "href") if href]
    if in_header := response.links.get("canonical"):
        links.append(urljoin(url, in_header["url"]))
    return links


def _base(url: str, html: LexborHTMLParser) -> str:
    """What the page's relative addresses start from."""
    return urljoin(url, next(iter(attributes(html, "base[href]", "href")), ""))


def _rules_for_google(line: str) -> list[str]:
    rules, crawler = [], "googlebot"
    for rule in re.split(r"[,;\s]+", re.sub(r"\s*:\s*", ":", line.lower())):
        name, colon, rest = rule.partition(":")
        if colon and name not in ROBOTS_SETTINGS:
            crawler, rule = name, rest
        if crawler == "googlebot":
            rules.append(rule)
    return rules
