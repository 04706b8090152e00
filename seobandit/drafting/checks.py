"""Why a draft must be dropped. A page's text and a model's answer are both untrusted.

No check can tell whether the words are true, which is why a person approves.
"""

import re
import unicodedata
from collections.abc import Callable, Set
from functools import cached_property
from urllib.parse import urlsplit

from seobandit.advice.flaws import UNSPACED, dropped_words, title_cut_off, without_case_or_accents
from seobandit.drafting.amounts import amounts, numbers
from seobandit.drafting.brief import Brief
from seobandit.drafting.passages import sentences
from seobandit.drafting.phrasebooks import language_of
from seobandit.drafting.proposal import Draft, DraftSource
from seobandit.pages.text import plain
from seobandit.pages.width import DESKTOP_PIXELS, pixel_width
from seobandit.settings.model import SnippetField
from seobandit.sheets.damage import damage

LEAST_PIXELS = {"description": 200, "title": 50}  # in a description's font
# HTML, Markdown, a template's placeholder, or the start of a spreadsheet's formula.
MARKUP = re.compile(r"[<>{}\[\]`\\]|\*|__|%%|%[a-z_]{3,}%|&#?\w+;|^[=+@#-]")
WEB_OR_EMAIL_ADDRESS = re.compile(r"(?:[a-z]+://|@)[^\s,]*\w|(?<![\w-])[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b(?:/\S*\w)?")
PHONE_NUMBER = re.compile(r"\d(?:[ ()/-]{0,2}\d){6,}")
JOINERS = "\u200c\u200d"  # invisible, but Persian and the Indic scripts are spelt with them

Finder = Callable[[str], Set[object]]


def comparable(text: str) -> str:
    """Equal for two texts that a searcher would take for the same."""
    return plain(text).casefold().rstrip(".!")


class Checks:
    """For one field of one page."""

    def __init__(self, brief: Brief, field: SnippetField) -> None:
        self.brief, self.field = brief, field
        self._found_on_page: dict[Finder, Set[object]] = {}

    def objection(self, draft: Draft) -> str | None:
        """Completes "dropped because it ..."."""
        if not draft.text:
            return "is empty" if self.field == "title" or draft.source == DraftSource.MODEL else None
        return self._bad_form(draft.text) or self._bad_words(draft) or self._unsupported(draft)

    def _bad_form(self, text: str) -> str | None:
        is_too_wide = title_cut_off(text) if self.field == "title" else pixel_width(text) > DESKTOP_PIXELS
        if is_too_wide:
            return "is too wide"
        if pixel_width(text) < LEAST_PIXELS[self.field]:
            return "is too short"
        if MARKUP.search(unicodedata.normalize("NFKC", text)) or damage(text) or any(map(_is_invisible, text)):
            return "has markup or stray characters"
        return None

    def _bad_words(self, draft: Draft) -> str | None:
        if any(_has_word(draft.text, word) for word in self.brief.site.forbidden_words):
            return "has a forbidden word"
        if self.field == "title" and dropped_words(draft.text, self.brief.title, self.brief.queries):
            return "drops words that the page ranks for"
        is_a_models_description = self.field == "description" and draft.source == DraftSource.MODEL
        if is_a_models_description and self._is_in_another_language(draft.text):
            return "is not in the page's language"
        return None

    def _unsupported(self, draft: Draft) -> str | None:
        """What the user typed into a pattern needs no support from the page."""
        quoted = sentences(draft.text) if draft.source == DraftSource.PAGE else []
        if not all(sentence in self._page_text for sentence in quoted):
            return "quotes words that the page no longer has"
        if not self._supports(draft, amounts):
            return "has a price that the page does not show"
        if not self._supports(draft, numbers) or not self._supports(draft, _phone_numbers):
            return "has a number that the page does not show"
        # Anyone who can slip a line into a page could slip in an address, so its running text vouches for none.
        host = urlsplit(self.brief.url).hostname or ""
        own = (host, host.removeprefix("www."), self.brief.title, self.brief.description, self.brief.content.heading)
        if not _addresses(draft.text) <= _addresses("\n".join([*own, draft.pattern])):
            return "has a web or email address that is not the page's own"
        return None

    def _supports(self, draft: Draft, find: Finder) -> bool:
        claimed = find(draft.text) - find(draft.pattern)
        if claimed and find not in self._found_on_page:
            self._found_on_page[find] = find(self._page_text)
        return not claimed or claimed <= self._found_on_page[find]

    @cached_property
    def _page_text(self) -> str:
        """Not its queries, which anybody can type."""
        brief = self.brief
        return "\n".join(
            [brief.title, brief.description, brief.rating or "", *brief.content.paragraphs, *brief.content.lines]
        )

    def _is_in_another_language(self, text: str) -> bool:
        language, page_language = language_of(text, declared=""), self.brief.content.language
        return bool(language and page_language and language != page_language)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character).startswith("C") and character not in JOINERS


def _has_word(text: str, word: str) -> bool:
    """With any ending: "cheap" forbids "cheapest" too."""
    wanted = without_case_or_accents(plain(word))
    start = "" if re.match(f"[{UNSPACED}]", wanted) else r"(?<!\w)"
    shown = without_case_or_accents(plain(re.sub(f"[{JOINERS}]", "", text)))
    return bool(wanted and re.search(start + re.escape(wanted), shown))


def _addresses(text: str) -> set[str]:
    return set(WEB_OR_EMAIL_ADDRESS.findall(unicodedata.normalize("NFKC", text).lower()))


def _phone_numbers(text: str) -> set[str]:
    return {re.sub(r"\D", "", number) for number in PHONE_NUMBER.findall(text)}
