"""When two titles or descriptions are the same text."""

import html
import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {"×": "x"}
)
NEAR_MISS = 0.85  # share of characters in common


def tidy(text: str) -> str:
    """A text as it was typed, on one line."""
    return re.sub(r"[ \t\r\n\f\v]+", " ", unicodedata.normalize("NFC", text)).strip()


@lru_cache(maxsize=8192)  # the rules compare a page's few texts many times
def plain(text: str) -> str:
    """Without what a CMS changes by itself: quotes, dashes, spaces and entities."""
    text = unicodedata.normalize("NFKC", html.unescape(text).translate(TYPOGRAPHY))
    return re.sub(r" ?([\"!?:;]) ?", r"\1", re.sub("-+", "-", " ".join(text.split())))


def is_blank(text: str) -> bool:
    """True where a reader would see nothing."""
    return all(character.isspace() or unicodedata.category(character) == "Cf" for character in plain(text))


def same_text(first: str, second: str) -> bool:
    return first == second or plain(first) == plain(second)


def is_near_miss(seen: str, wanted: str, others: Sequence[str]) -> bool:
    """A slip in pasting `wanted`, rather than an edit of one of the other texts."""

    def likeness(text: str) -> float:
        return SequenceMatcher(None, plain(seen), plain(text), autojunk=False).ratio()

    return likeness(wanted) >= max([NEAR_MISS, *map(likeness, others)])


def difference(seen: str, wanted: str) -> str:
    has, should = seen.split(), wanted.split()
    slips = []
    for kind, a, b, c, d in SequenceMatcher(None, has, should, autojunk=False).get_opcodes():
        extra, missing = " ".join(has[a:b]), " ".join(should[c:d])
        if kind == "replace":
            slips.append(f"“{extra}” should be “{missing}”")
        elif kind != "equal":
            slips.append(f"“{extra}” is extra" if extra else f"“{missing}” is missing")
    return "; ".join(slips)
