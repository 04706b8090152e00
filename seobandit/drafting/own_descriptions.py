"""Descriptions made from the page itself. Each idea gives its best texts first, or none."""

import re
from collections.abc import Iterator

from seobandit.advice.flaws import key_words, missing_words
from seobandit.drafting.brief import Brief
from seobandit.drafting.passages import (
    LEAST_PASSAGE_PIXELS,
    Passage,
    goes_stale,
    is_presentable,
    joined,
    leading_sentences,
    passages,
)
from seobandit.drafting.phrasebooks import Phrasebook
from seobandit.drafting.proposal import Draft, DraftSource
from seobandit.pages.width import DESKTOP_PIXELS, MOBILE_PIXELS, pixel_width

OPENING_PARAGRAPHS = 2  # later ones go into detail
FACT_PARAGRAPHS = 4  # a later figure is seldom about the page as a whole
TOPIC_WORDS = 2  # that a sentence must share with the page's heading or top query
LEADING_WORDS = 6  # of a long heading, these name its subject
LONGEST_PERK = 50  # characters
# A quantity such as "240 g" or "12 brands", rather than a year or the "5" of "iPhone 5."
QUANTITY = re.compile(r"(?<![\w.,-])(?!(19|20)\d\d)\d+([.,]\d+)?( ?%| [a-zäöüé]+\b(?!\.\w))")
PLAIN_PERK = re.compile(r"[\w $£€%,.'’-]+")  # an asterisk would point to conditions that the description lacks


def own_descriptions(brief: Brief) -> Iterator[Draft]:
    on_topic = _passages_on_topic(brief)
    openings = [one.text for one in on_topic if one.starts_paragraph and one.paragraph < OPENING_PARAGRAPHS]
    own_words = {
        "summary": openings,
        "query": [one.text for one in on_topic if _answers_top_query(one, brief)],
        "fact": [one.text for one in on_topic if _has_a_new_quantity(one, brief)],
        "shorter": _shortened(brief),
    }
    for idea, texts in own_words.items():
        yield from (Draft(idea, text, DraftSource.PAGE) for text in texts)
    for idea, phrase in _phrases(brief).items():
        for text in (brief.description, *openings):
            yield from _with_phrase(idea, text, phrase)
    if brief.description and on_topic:  # Google has good sentences to choose from
        yield Draft("none", "", DraftSource.PHRASE)


def _passages_on_topic(brief: Brief) -> list[Passage]:
    """A product's own description is about the product. Elsewhere, a paragraph may be about anything."""
    content = brief.content
    described = passages(content.described, content.phrasebook)
    running = passages(content.paragraphs, content.phrasebook)
    return [
        *(one for one in described if _names_the_topic(one.opening, brief, least_words=1)),
        *(one for one in running if _names_the_topic(one.opening, brief)),
    ]


def _names_the_topic(text: str, brief: Brief, least_words: int = TOPIC_WORDS) -> bool:
    for topic in (brief.content.heading or brief.name_and_suffix[0], *brief.queries[:1]):
        words = key_words(topic)[:LEADING_WORDS]
        shared = len(words) - len(missing_words(text, words))
        if shared and shared >= min(least_words, len(words)):
            return True
    return False


def _answers_top_query(passage: Passage, brief: Brief) -> bool:
    top = brief.queries[:1]
    return bool(top) and not missing_words(passage.opening, top) and not passage.opening.endswith(("?", "？"))


def _has_a_new_quantity(passage: Passage, brief: Brief) -> bool:
    known = f"{brief.title} {brief.content.heading}"
    quantities = (re.split(r"[^\d.,]", found[0])[0] for found in QUANTITY.finditer(passage.opening))
    is_prominent = passage.starts_paragraph and passage.paragraph < FACT_PARAGRAPHS
    return is_prominent and any(quantity not in known for quantity in quantities)


def _shortened(brief: Brief) -> list[str]:
    """A description that is cut off, ended at a full stop that shows."""
    description, book = brief.description, brief.content.phrasebook
    limits = [pixels for pixels in (MOBILE_PIXELS, DESKTOP_PIXELS) if pixel_width(description) > pixels]
    texts = [leading_sentences(description, pixels) for pixels in limits]
    long_enough = (text for text in texts if pixel_width(text) >= LEAST_PASSAGE_PIXELS)
    return [text for text in long_enough if _names_the_topic(text, brief) and is_presentable(text, book)]


def _phrases(brief: Brief) -> dict[str, str]:
    """By idea, a sentence to add."""
    book = brief.content.phrasebook
    if not book:
        return {}
    phrases = {}
    if brief.is_for_sale:
        phrases["action"] = book.order
    elif brief.content.is_article:
        phrases["action"] = book.read
    if brief.price:
        phrases["price"] = book.price.format(brief.price)
    if brief.rating:
        phrases["rating"] = book.rating.format(brief.rating)
    if brief.is_for_sale and (perk := _perk(brief.content.lines, book)):
        phrases["benefit"] = perk
    said_already = {"action": book.calls, "benefit": book.perk, "price": r"[$£€]", "rating": r"/ ?5|★"}
    return {
        idea: phrase
        for idea, phrase in phrases.items()
        if not re.search(said_already[idea], brief.description, re.IGNORECASE)
    }


def _perk(lines: list[str], book: Phrasebook) -> str | None:
    """A whole line, so that "Free delivery" keeps its "over £50"."""
    perks = [line.rstrip(".!") for line in lines if re.match(book.perk, line, re.IGNORECASE)]
    # "Free delivery" may stand as a heading above its conditions, so the fullest line is the one to trust.
    fullest = max(perks, key=len, default="")
    is_plain = len(fullest) <= LONGEST_PERK and PLAIN_PERK.fullmatch(fullest)
    is_in_sentence_case = not fullest[:1].islower() and not re.search(r"[A-Z]{4}", fullest)
    runs_into_a_button = re.search(book.calls, fullest, re.IGNORECASE)
    return f"{fullest}." if is_plain and is_in_sentence_case and not runs_into_a_button else None


def _with_phrase(idea: str, text: str, phrase: str) -> Iterator[Draft]:
    start = leading_sentences(text, DESKTOP_PIXELS - pixel_width(f" {phrase}"))
    if pixel_width(start) >= LEAST_PASSAGE_PIXELS / 2 and not goes_stale(start):
        yield Draft(idea, joined(start, phrase), DraftSource.PHRASE)
