"""What one header of a plan says about its column. A header counts only if every word of it is understood."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from seobandit.sheets.table import key, words

Part = Literal["title", "description", "idea"]

VARIANT = set(words("variant variants variante variation challenger alternative"))
NEW = set(
    words("""new proposed suggested recommended generated optimized optimised revised rewritten improved updated draft
    test patch ai option version v neu neue neuer optimiert optimierte optimierter nouveau nouvelle proposé proposée
    optimisé optimisée nuevo nueva""")
)
DESCRIPTION = set(words("description descriptions desc metadescription metadesc beschreibung descripción"))
# These tell the meta description from a product's, as the exports of SEO plugins and shops name it.
META = set(words("meta seo metadescription metadesc yoast wpseo rank math aioseo metafield tag string"))
TEXT = set(words("text copy"))
TITLE = set(words("title titles titel seitentitel titre título titolo"))
IDEA = set(words("idea idee"))
HEADING = set(words("h heading headline überschrift"))  # "h" is what is left of "H1"
ORIGINAL_WORDS = set(
    words("""original orig current existing old live control baseline before previous aktuell aktuelle aktueller
    bisherige bisheriger actuel actuelle ancien ancienne actual""")
)
# A column with one of these is about a text, or holds a text of another kind.
MEASURES = set(words("length len chars characters count width pixel pixels px"))
ABOUT = TITLE | IDEA | HEADING | MEASURES
ABOUT |= set(
    words("note notes comment comments status reason why og opengraph twitter facebook social product short long")
    + words("body image alt")
)
ADVICE_WORDS = set(
    words("recommendation suggestion proposal rewrite final vorschlag proposition propuesta descrizione omschrijving")
)
OF_A_TITLE = META | {"page", "balise"}
OTHER_TEXTS = [{"alternative", "text"}, {"seo", "text"}, {"seo", "copy"}]  # an image's, and a page's body


class Sureness(Enum):
    """How surely a column holds a challenger."""

    VARIANT = auto()  # "Variant 1", "New description"
    NUMBER = auto()  # "B", "Option 2"
    META = auto()  # "Meta description", which may as well be the one that is live
    TEXT = auto()  # "Description", which may also be a product's


@dataclass(frozen=True)
class TextHeader:
    sureness: Sureness
    number: int | None  # 2 for "Variant 2" and for "B"
    part: Part = "description"


def read_header(header: str) -> TextHeader | None:
    if ORIGINAL_WORDS & set(words(header)):
        return None
    if found := _read_words(header):
        return found
    # A remark may follow: "Variant 2: free delivery", "New description (155 characters at most)".
    name, *rest = re.split(r"[(:]|\s[-–—]\s", header, maxsplit=1)
    remark = "".join(rest)
    found = _read_words(name)
    states_a_limit = re.search(r"\d\d", remark)
    if TITLE & set(words(remark)) and (states_a_limit or _without_numbers(remark) <= TITLE | OF_A_TITLE):
        return _read_words(f"{name} title")
    if HEADING & set(words(remark)):
        return None
    if not found or states_a_limit:
        return found
    is_about_the_text = set(words(remark)) <= ABOUT | {"approved", "source"}
    return found if found.sureness is Sureness.VARIANT and not is_about_the_text else None


def may_hold_new_text(header: str) -> bool:
    """True of "Sam's description" and "Rewrite", which are not understood but cannot be passed over."""
    said = set(words(header))
    if said & (ABOUT | ORIGINAL_WORDS):
        return False
    only_says_new = said & NEW and said <= NEW | META
    return bool(said & (DESCRIPTION | ADVICE_WORDS) or only_says_new)


def holds_new_titles(header: str) -> bool:
    """True of "Proposed title", which is often meant for the developers, so it is tested only once renamed."""
    said = set(words(header))
    return bool(said & TITLE and said & (NEW | ADVICE_WORDS | VARIANT)) and not said & (MEASURES | ORIGINAL_WORDS)


def variant_number(label: str) -> int | None:
    for word in reversed(words(label)):
        if word.isdecimal():
            return int(word)
        if len(word) == 1 and "a" <= word <= "j":
            return ord(word) - ord("a") + 1
    return None


def means_original(label: str) -> bool:
    """True of "Control" and "A (original)", not of "Order before noon"."""
    said = _without_numbers(label) - DESCRIPTION - META - TEXT - VARIANT
    return bool(said) and said <= ORIGINAL_WORDS


def _read_words(header: str) -> TextHeader | None:
    said, number = _without_numbers(header), variant_number(header)
    numbers = [word for word in words(header) if word not in said]
    if number == 0 or len(numbers) > 1:  # "H1-1" is a crawler's heading
        return None
    if said & VARIANT and number:
        if said & TITLE and said <= VARIANT | TITLE | OF_A_TITLE:
            return TextHeader(Sureness.VARIANT, number, "title")
        if said & IDEA and said <= VARIANT | IDEA:
            return TextHeader(Sureness.VARIANT, number, "idea")
    if not said <= VARIANT | NEW | DESCRIPTION | META | TEXT:
        return None
    if said in OTHER_TEXTS:
        return None
    names_a_text = bool(said & (DESCRIPTION | TEXT)) or said & META == {"meta"}
    is_lettered = any(map(str.isalpha, numbers))  # crawlers count with digits
    if said & VARIANT or (names_a_text and (said & NEW or is_lettered)):
        return TextHeader(Sureness.VARIANT, number)
    if names_a_text:
        return TextHeader(Sureness.META if said & META else Sureness.TEXT, number)
    if number and said <= NEW and not key(header).isdecimal():
        return TextHeader(Sureness.NUMBER, number)
    return None


def _without_numbers(text: str) -> set[str]:
    return {word for word in words(text) if variant_number(word) is None}
