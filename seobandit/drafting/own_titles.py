"""Titles made from the page's own title, heading and top query. The brand stays where it is."""

import re
from collections.abc import Iterator

from seobandit.advice.brand import brand_pattern
from seobandit.advice.flaws import key_words, missing_words, title_cut_off
from seobandit.drafting.brief import Brief
from seobandit.drafting.proposal import Draft, DraftSource

PART_BREAK = re.compile(r" [|–—·•-] ")
UNFIT_FOR_A_TITLE = re.compile(r'[“"„«]|[:,.…]$')  # "Results for “socks”", or a heading that runs on
LEAST_WORDS = 3


def own_titles(brief: Brief) -> Iterator[Draft]:
    name, suffix = brief.name_and_suffix
    if not name:
        return
    names = {
        "query": _with_top_query(brief, name),
        "heading": _heading(brief, name),
        "shorter": _first_part(brief, name),
        "action": _with_buy(brief, name),
        "price": f"{name} – {brief.price}" if brief.price and _is_one_part(name) else None,
    }
    for idea, new_name in names.items():
        if new_name:
            yield Draft(idea, new_name + suffix, DraftSource.PHRASE)
    if _can_drop_brand(brief, suffix) and _says_enough(name):
        yield Draft("no brand", name, DraftSource.PHRASE)


def _can_drop_brand(brief: Brief, suffix: str) -> bool:
    """Shopify's themes add the shop's name to any title that lacks it."""
    brand = brand_pattern(brief.site)
    return bool(brand and re.search(brand, suffix)) and brief.site.publisher.kind != "shopify"


def _with_top_query(brief: Brief, name: str) -> str | None:
    """Searchers type in lower case and with slips, so the query is taken only as the page itself spells it."""
    top = brief.queries[:1]
    shares_no_word = missing_words(name, top) == key_words(" ".join(top))
    if not top or not shares_no_word or not _is_one_part(name):
        return None
    text = "\n".join([brief.content.heading, *brief.content.described, *brief.content.paragraphs])
    spelt = re.search(rf"\b{re.escape(top[0])}\b", text, re.IGNORECASE)
    if not spelt or spelt[0].isupper():
        return None
    phrase = spelt[0][0].upper() + spelt[0][1:] if spelt[0].islower() else spelt[0]
    return f"{phrase} – {name}"


def _heading(brief: Brief, name: str) -> str | None:
    heading = brief.content.heading
    adds_words = bool(missing_words(brief.title, [heading]))
    is_about_the_same = 2 * len(missing_words(heading, [name])) <= len(key_words(name))
    is_tidy = _says_enough(heading) and not heading.isupper() and not UNFIT_FOR_A_TITLE.search(heading)
    return heading if adds_words and is_about_the_same and is_tidy else None


def _first_part(brief: Brief, name: str) -> str | None:
    """Of a title that is too wide, such as "Wool socks - Buy online - Free delivery"."""
    first = PART_BREAK.split(name)[0]
    if first == name or not title_cut_off(brief.title):
        return None
    names_the_page = not missing_words(first, [brief.content.heading]) and bool(brief.content.heading)
    return first if names_the_page and _says_enough(first) else None


def _with_buy(brief: Brief, name: str) -> str | None:
    book = brief.content.phrasebook
    if not (book and brief.is_for_sale and _is_one_part(name)) or re.search(book.calls, name, re.IGNORECASE):
        return None
    return book.buy_title.format(name)


def _is_one_part(name: str) -> bool:
    return not PART_BREAK.search(name) and ":" not in name


def _says_enough(name: str) -> bool:
    return len(name.split()) >= LEAST_WORDS
