"""Numbers as people and spreadsheets spell them. A ValueError says what is wrong with one."""

import math
import re
import unicodedata

BLANK = {"", "-", "–", "—", "~", "n/a", "na", "nan", "null", "none", "#n/a", "#div/0!"}
# A count is whole, so a mark before exactly three digits groups thousands, whichever mark it is.
GROUPED = re.compile(r"([1-9]\d{0,2}([.,'’\s])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,]0+)?")
LARGEST_COUNT = 10**12


def read_count(text: str) -> int:
    if grouped := GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", grouped[1])
    number = _number(text)
    if not (0 <= number <= LARGEST_COUNT and number.is_integer()):
        raise ValueError(f'"{text[:40]}" is not a count; give a whole number, 0 or more')
    return int(number)


def read_position(text: str) -> float | None:
    number = 0 if text.lower() in BLANK else _number(text)
    if not (number == 0 or 1 <= number < 10_000):
        raise ValueError(f'"{text[:40]}" is not a position in the search results')
    return number or None


def _number(text: str) -> float:
    try:
        return float(unicodedata.normalize("NFKC", text).replace(",", "."))
    except ValueError:
        return math.nan
