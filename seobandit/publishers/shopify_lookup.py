"""From storefront URLs to the products, collections, pages and articles behind them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from seobandit.basics.long_work import batches
from seobandit.pages.snippet import FIELDS
from seobandit.pages.urls import page_key
from seobandit.publishers.protocol import Failed
from seobandit.publishers.shopify_admin import ShopifyAdmin

SEARCHES_AT_ONCE = 9  # nine searches for articles may cost 918 points, and a request may cost 1,000
METAFIELDS = " ".join(
    f'{field}Tag: metafield(namespace: "global", key: "{field}_tag") {{ value type compareDigest }}' for field in FIELDS
)
# kind: the field that finds it, given a variable's name and the fields wanted
LOOKUPS = {
    "product": "productByIdentifier(identifier: {handle: $%s}) { %s }",
    "collection": "collectionByIdentifier(identifier: {handle: $%s}) { %s }",
    "page": "pages(first: 25, query: $%s) { nodes { handle %s } }",
    "article": "articles(first: 25, query: $%s) { nodes { handle blog { handle } %s } }",
}
PATH = re.compile(
    r"(?P<locale>/[a-z]{2,3}(-\w+)*)?/("
    r"(collections/[^/]+/)?products/(?P<product>[^/]+)|collections/(?P<collection>[^/]+)"
    r"|pages/(?P<page>[^/]+)|blogs/(?P<blog>[^/]+)/(?P<article>[^/]+))/?"
)
SHARED = "Its title and description are the main language's, or translations of them"


class Target(NamedTuple):
    kind: str
    handle: str
    blog: str

    def argument(self) -> str:
        if self.kind in ("product", "collection"):
            return self.handle
        return 'handle:"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", self.handle))

    def pick(self, found: dict[str, Any] | None) -> dict[str, Any] | None:
        """A search also finds handles that are only alike, and the same handle in other blogs."""
        if not found or "nodes" not in found:
            return found
        exact = (node for node in found["nodes"] if node["handle"] == self.handle)
        return next((node for node in exact if not self.blog or node["blog"]["handle"] == self.blog), None)


def look_up(admin: ShopifyAdmin, urls: Sequence[str], host: str) -> dict[str, dict[str, Any] | Failed]:
    """Each URL's `id`, `titleTag` and `descriptionTag`. `host` is the store's primary domain."""
    targets = {url: _target(url, host) for url in urls}
    found: dict[Target, dict[str, Any] | Failed] = {}
    for batch in batches(
        sorted({target for target in targets.values() if isinstance(target, Target)}), SEARCHES_AT_ONCE
    ):
        named = {f"page{number}": target for number, target in enumerate(batch)}
        parameters = ", ".join(f"${name}: String!" for name in named)
        fields = [f"{name}: " + LOOKUPS[target.kind] % (name, f"id {METAFIELDS}") for name, target in named.items()]
        arguments = {name: target.argument() for name, target in named.items()}
        data = admin.ask(f"query LookUp({parameters}) {{ {' '.join(fields)} }}", arguments)
        for name, target in named.items():
            missing = Failed(f"Shopify has no {target.kind} with the handle {target.handle}. Check the URL.")
            found[target] = target.pick(data[name]) or missing
    return {url: target if isinstance(target, Failed) else found[target] for url, target in targets.items()}


def _target(url: str, host: str) -> Target | Failed:
    parts = urlsplit(page_key(url))
    if parts.hostname != urlsplit(page_key(f"https://{host}")).hostname:
        return Failed(f"This page is not on the store's primary domain. {SHARED}: test the page on {host}.")
    if not (path := PATH.fullmatch(parts.path)):
        return Failed("On Shopify, only the pages of products, collections, pages and blog articles can be tested.")
    if path["locale"]:
        return Failed(f"This is a translated page. {SHARED}: test the URL without {path['locale']}.")
    kind = next(kind for kind in LOOKUPS if path[kind])
    return Target(kind, unquote(path[kind]).lower(), unquote(path["blog"] or "").lower())
