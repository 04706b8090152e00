"""How much a text has changed: enough to be another text, or only in a price, a date or a typo."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache

lazy from babel.dates import get_month_names

from seobandit.pages.numbers import NUMBER, quantities
from seobandit.pages.snippet import FIELDS, Snippet
from seobandit.pages.text import plain

NO_SPACES = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"  # Thai, Japanese and Chinese
WORD_OR_SIGN = re.compile(rf"{NUMBER}|{NO_SPACES}|[^\W\d]+|[^\w\s.,;:!?'\"()|·•»-]")
# Its number is the offer itself: "10% off" and "50% off" are different texts.
OFFER = re.compile(
    rf"(?:{NUMBER}) ?%|\d+ (?:for|für|pour|por|x) \d+|(?:{NUMBER}) ?\W? ?(?:off|rabatt|de réduction|de descuento)\b"
    rf"|(?:save|spare|sparen sie|économisez|ahorra) (?:\w+ \w+ )?\W? ?(?:{NUMBER})"
)
MOST_TYPOS = 2
SHORTEST_TYPO = 4  # one letter turns a shorter word into another
SHORTEST_CLAIM = 3  # "Bio", "new", "XXL"
# Japanese and Chinese have no spaces: a claim is a run of katakana, or any two kanji in a row.
CLAIM_WITHOUT_SPACES = re.compile(r"(?<![\u30a0-\u30ff])([\u30a0-\u30ff]{2,})|(?=([\u3400-\u9fff]{2}))")
FILLERS = (
    "also been from have here into just more over than that their them then there they this what when which will with "
    "your aber auch dass dein deine eine einem einen einer ihre nach oder sich sind unser unsere avec cette dans leur "
    "nous plus pour sont votre vous como esta este nuestra nuestro para pero "
    "all and any are but buy can for get has how its not now off our out see the use was why you als auf aus bei bis "
    "das dem den der des die ein für ihr ist mit sie und uns von vom wir zum zur aux ces dès est les nos par que qui "
    "ses sur une vos con del las los más por sus tus una"
)


def is_small_change(before: str, after: str) -> bool:
    """Only prices, dates, punctuation or a typo or two have changed, so searchers read it as the same text."""
    if before == after:
        return True
    old_words, new_words = _words(before), _words(after)
    if _offers(before) != _offers(after) or len(old_words) != len(new_words):
        return False
    changed = [(old, new) for old, new in zip(old_words, new_words, strict=True) if old != new]
    reworded = [(old, new) for old, new in changed if not (_is_figure(old) and _is_figure(new))]
    return len(reworded) <= MOST_TYPOS and all(_is_typo(old, new) for old, new in reworded)


def is_small_revision(before: Snippet, after: Snippet) -> bool:
    return all(is_small_change(before[field], after[field]) for field in FIELDS)


def numbers_and_months(text: str) -> list[str]:
    """Its quantities and months."""
    return quantities(plain(text)) + [word for word in _words(text) if word in _months()]


def claims(text: str) -> set[str]:
    """Its figures, and the words that say something."""
    words = {word for word in _words(text) if len(word) >= SHORTEST_CLAIM and not word[0].isdigit()}
    signs = {katakana or kanji for katakana, kanji in CLAIM_WITHOUT_SPACES.findall(text)}
    return set(numbers_and_months(text)) | signs | (words - set(FILLERS.split()))


def likeness(first: str, second: str) -> float:
    """From 0 to 1, whatever their numbers. Capitals and punctuation count."""
    first, second = (re.sub(NUMBER, "0", plain(text)) for text in (first, second))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _words(text: str) -> list[str]:
    return WORD_OR_SIGN.findall(plain(text).casefold())


def _offers(text: str) -> list[str]:
    return OFFER.findall(plain(text).casefold())


def _is_figure(word: str) -> bool:
    return word[0].isdigit() or word in _months()


@cache
def _months() -> frozenset[str]:
    languages = ("en", "de", "fr", "es")
    calendars = [get_month_names("wide", locale=language) for language in languages]
    calendars += [get_month_names("abbreviated", locale=language) for language in languages]
    return frozenset(name.casefold().rstrip(".") for calendar in calendars for name in calendar.values())


def _is_typo(old: str, new: str) -> bool:
    """One letter was added, dropped or replaced, or two changed places."""
    if max(len(old), len(new)) < SHORTEST_TYPO:
        return False
    differences = [part for part in SequenceMatcher(None, old, new).get_opcodes() if part[0] != "equal"]
    letters = sum(max(old_to - old_from, new_to - new_from) for _, old_from, old_to, new_from, new_to in differences)
    return letters == 1 or new in _swaps(old)


def _swaps(word: str) -> Iterator[str]:
    for place in range(len(word) - 1):
        yield word[:place] + word[place + 1] + word[place] + word[place + 2 :]
