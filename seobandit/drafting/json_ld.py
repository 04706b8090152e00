"""What a page's JSON-LD says about it. The markup is untrusted, so anything of the wrong shape is passed over."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborHTMLParser

PRODUCT_TYPES = {"Product", "ProductGroup"}
ARTICLE_TYPES = {"BlogPosting", "NewsArticle", "TechArticle"}  # SEO plugins call any page an "Article"

Thing = dict[str, Any]


@dataclass(frozen=True)
class Price:
    amount: float
    currency: str


@dataclass(frozen=True)
class Rating:
    stars: float  # out of 5
    reviews: int


@dataclass(frozen=True)
class Product:
    description: str  # may hold HTML
    price: Price | None  # None where its sizes or sellers differ
    rating: Rating | None
    in_stock: bool


def read_things(html: LexborHTMLParser) -> list[Thing]:
    things = []
    for script in html.css('script[type="application/ld+json" i]'):
        try:
            parsed = json.loads(script.text(), strict=False)
        except ValueError, RecursionError:
            continue
        for thing in _things(parsed):
            things += [thing, *_things(thing.get("@graph"))]
    return things


def is_article(things: list[Thing]) -> bool:
    return any(_is_a(thing, ARTICLE_TYPES) for thing in things)


def the_product(things: list[Thing]) -> Product | None:
    """None for a page that lists several."""
    products = [thing for thing in things if _is_a(thing, PRODUCT_TYPES)]
    if len({str(product.get("name")) for product in products}) != 1:
        return None
    product = products[0]
    offers = list(_things(product.get("offers")))
    description = product.get("description")
    return Product(
        description if isinstance(description, str) else "",
        _price(offers),
        next(map(_rating, _things(product.get("aggregateRating"))), None),
        any(str(offer.get("availability")).endswith("InStock") for offer in offers),
    )


def _price(offers: list[Thing]) -> Price | None:
    prices = {(_number(offer.get("price")), str(offer.get("priceCurrency"))) for offer in offers}
    if len(prices) != 1:
        return None
    [(amount, currency)] = prices
    return Price(amount, currency) if amount > 0 and re.fullmatch("[A-Z]{3}", currency) else None


def _rating(rating: Thing) -> Rating | None:
    stars = _number(rating.get("ratingValue"))
    reviews = _number(rating.get("reviewCount") or rating.get("ratingCount"))
    is_out_of_five = _number(rating.get("bestRating", 5)) == 5 and 0 < stars <= 5
    return Rating(stars, int(reviews)) if is_out_of_five else None


def _things(value: object) -> Iterator[Thing]:
    """JSON-LD allows one or a list anywhere."""
    return (item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict))


def _is_a(thing: Thing, types: set[str]) -> bool:
    named = thing.get("@type")
    return any(str(name) in types for name in (named if isinstance(named, list) else [named]))


def _number(value: object) -> float:
    """0 for anything that is not one."""
    try:
        number = float(str(value))
    except ValueError:
        return 0
    return number if math.isfinite(number) else 0
