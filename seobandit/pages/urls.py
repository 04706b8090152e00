"""When two URLs name the same page."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit, urlunsplit

import idna

from seobandit.basics.errors import UserError
from seobandit.settings.model import SiteSettings

DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING = re.compile(
    r"(utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|gad_\w+|srsltid|fbclid|msclkid|mc_[ce]id|_ga|_gl|_hs\w+|igshid)(=|$)",
    re.IGNORECASE,
)
# Persian and Indian scripts spell words with the two joiners, so between their letters these are part of a slug.
JOINER_IN_A_WORD = re.compile(r"(?<=[^\x00-\x7f])[\u200c\u200d](?=[^\x00-\x7f]|[-/]|$)")
LANGUAGE_FOLDER = re.compile(r"[a-z]{2}([-_][a-z]{2,4})?", re.IGNORECASE)
FILE_ENDINGS = (".html", ".htm", ".php", ".asp", ".aspx")
KEYS_REMEMBERED = 50_000  # every step asks for a page's key, and spelling one is slow


def common_start(addresses: Sequence[str]) -> str:
    """Letter by letter. The first and the last in alphabetical order differ soonest."""
    first, last = min(addresses), max(addresses)
    while not last.startswith(first):
        first = first[:-1]
    return first


def without_invisibles(pasted: str) -> str:
    return "".join(c for c in pasted if unicodedata.category(c) not in ("Cf", "Cc")).strip()


def _trimmed(pasted: str) -> str:
    spelt = JOINER_IN_A_WORD.sub(lambda joiner: quote(joiner[0]), pasted)
    return without_invisibles(spelt).strip('<>"“”').strip()


def is_a_name(pasted: str) -> bool:
    """True of "Shoes" and "about us", which say nothing sure about the page's address."""
    start = _trimmed(pasted).split("/")[0]
    return " " in start or (start[:1].isupper() and not re.search("[.:]", start))


def is_a_path(pasted: str) -> bool:
    """True of "/shoes" and of the slug "shoes"."""
    text = _trimmed(pasted)
    start = re.split("[/?]", text)[0]
    names_a_host = text.startswith("//") or ":" in start or ("." in start and not start.endswith(FILE_ENDINGS))
    return bool(text) and not text.startswith("#") and not names_a_host and not is_a_name(text)


def addresses_of_path(path: str, site_property: str) -> list[str]:
    """The addresses that a path may stand for, the likeliest first."""
    domain = _domain_of(site_property)
    roots = [f"https://{domain}/", f"https://www.{domain}/"] if domain else [site_property]
    urls = [clean_url(urljoin(root, _trimmed(path))) for root in roots]
    return urls + [f"{url}/" for url in urls if not url.endswith("/") and "?" not in url]


def clean_url(pasted: str) -> str:
    """The address that a person meant: no stray spaces, tracking parameters or fragment."""
    text = _trimmed(pasted)
    if is_a_path(text):
        raise UserError(f"{text!r} does not say which site it is on. Give the address in full, or add --site.")
    try:
        if is_a_name(text):
            raise ValueError
        parts = urlsplit(text if "://" in text else f"https://{text}")
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname or " " in parts.netloc or parts.port == 0:
            raise ValueError
    except ValueError:
        raise UserError(f"{text!r} is not a web address. Give it in full, as in https://example.com/shoes.") from None
    if parts.username:
        raise UserError("A page's address must not hold a user name or password.")
    query = "&".join(pair for pair in parts.query.split("&") if not TRACKING.match(pair))
    return urlunsplit((parts.scheme, parts.netloc.lower(), parts.path.replace(" ", "%20") or "/", query, ""))


@lru_cache(KEYS_REMEMBERED)
def page_key(url: str) -> str:
    """One spelling for every way to write a URL. Letter case in the path and a final slash do matter."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if not host.isascii():
        with suppress(idna.IDNAError):  # then it names no site, in any spelling
            host = idna.encode(host, uts46=True).decode()
    port = "" if parts.port in (None, DEFAULT_PORTS.get(parts.scheme)) else f":{parts.port}"
    authority = f"[{host}]{port}" if ":" in host else host + port
    return urlunsplit((parts.scheme, authority, _encoded(parts.path or "/"), _encoded(parts.query), ""))


def _encoded(text: str) -> str:
    # An escaped separator is not a separator, so each piece between them is spelt alone.
    return re.sub(r"[^/&=]+", lambda piece: quote(unquote_to_bytes(piece[0]), safe="!$'()*+,;:@"), text)


def _domain_of(site_property: str) -> str | None:
    """None for a property that is a URL prefix."""
    kind, _, domain = site_property.partition(":")
    return domain if kind == "sc-domain" else None


def property_url(site_property: str) -> str:
    """A URL prefix as it is, and a domain property as https://example.com."""
    domain = _domain_of(site_property)
    return f"https://{domain}" if domain else site_property


def site_name(site_property: str) -> str:
    return re.sub(r"^https?://", "", property_url(site_property)).rstrip("/")


def in_property(url: str, site_property: str) -> bool:
    if not _domain_of(site_property):
        return page_key(url).startswith(page_key(site_property))
    domain = _host(property_url(site_property))
    return f".{_host(url)}".endswith(f".{domain}")


@lru_cache(KEYS_REMEMBERED)
def _host(url: str) -> str | None:
    return urlsplit(page_key(url)).hostname


def site_of(url: str, sites: Sequence[SiteSettings]) -> SiteSettings:
    """The narrowest property that holds the page."""
    if holding := [site for site in sites if in_property(url, site.property)]:
        return max(holding, key=lambda site: (site.property.startswith("http"), len(site.property)))
    raise UserError(f"The page is outside every site in the settings: {', '.join(site.property for site in sites)}.")
