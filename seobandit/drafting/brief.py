"""All that is known of a page when its challengers are drafted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from babel.numbers import format_currency, format_decimal

from seobandit.advice.brand import brand_pattern
from seobandit.drafting.amounts import amounts
from seobandit.drafting.content import Content, read_content
from seobandit.pages.download import Download
from seobandit.pages.fetch import fetch_each
from seobandit.pages.live import Healthy, read_page
from seobandit.pages.snippet import Snippet
from seobandit.settings.model import SiteSettings, SnippetField
from seobandit.sheets.filling import split_title

LEAST_STARS, LEAST_REVIEWS = 4.3, 10  # for a rating to be worth showing


@dataclass(frozen=True)
class Brief:
    url: str
    site: SiteSettings
    title: str
    description: str
    queries: list[str]  # the busiest first, without the branded
    content: Content

    @property
    def snippet(self) -> Snippet:
        return Snippet(self.title, self.description)

    def current(self, field: SnippetField) -> str:
        return self.title if field == "title" else self.description

    @cached_property
    def name_and_suffix(self) -> tuple[str, str]:
        """Of the title: "Wool socks" and " | Acme"."""
        return split_title(self.title, brand_pattern(self.site))

    @property
    def placeholders(self) -> dict[str, str]:
        """What fills an idea's pattern, beside the page's title and description."""
        return {"top query": "".join(self.queries[:1]), "heading": self.content.heading, "price": self.price or ""}

    @property
    def is_for_sale(self) -> bool:
        return bool(self.content.product and self.content.product.in_stock)

    @property
    def price(self) -> str | None:
        """As the page's language writes it."""
        product, language = self.content.product, self.content.language
        if not (product and product.price and product.in_stock and language):
            return None
        written = format_currency(product.price.amount, product.price.currency, locale=self.content.locale)
        # Markup may give the price before tax, or in another currency than visitors see.
        is_shown = amounts(written) & amounts("\n".join(self.content.lines))
        return re.sub(r"[.,]00(?!\d)", "", written) if is_shown else None

    @property
    def rating(self) -> str | None:
        """Such as "4.7/5". The number of reviews is left out, since it changes every week."""
        rating = self.content.product.rating if self.content.product else None
        if not (rating and self.content.language):
            return None
        if rating.stars < LEAST_STARS or rating.reviews < LEAST_REVIEWS:
            return None
        return f"{format_decimal(int(10 * rating.stars) / 10, locale=self.content.locale)}/5"


def read_briefs(queries: Mapping[str, list[str]], site: SiteSettings) -> dict[str, Brief]:
    """From each page's top queries, by URL. A page that is broken or cannot be read is left out."""

    def read(download: Download) -> tuple[Healthy, Content] | None:
        page = read_page(download)
        return (page, read_content(download.text)) if isinstance(page, Healthy) else None

    briefs = {}
    for url, found in fetch_each(list(queries), site.request_headers(), read).items():
        if isinstance(found, tuple):
            page, content = found
            briefs[url] = Brief(url, site, page.title, page.description, queries[url], content)
    return briefs
