"""Drafts, and the test that they make up, as a person is shown them."""

from collections.abc import Container
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from seobandit.pages.width import pixel_width, title_width
from seobandit.settings.model import SnippetField


class DraftSource(StrEnum):
    PAGE = auto()  # whole sentences of the page, unchanged
    PHRASE = auto()  # put together by a built-in rule
    PATTERN = auto()  # the user's pattern, filled in
    MODEL = auto()


@dataclass(frozen=True)
class Draft:
    """A proposed challenger that nobody has approved."""

    idea: str
    text: str  # "" is no description
    source: DraftSource
    pattern: str = ""


@dataclass(frozen=True)
class DraftedPage:
    url: str
    title: str  # with the next, as the page is now
    description: str
    drafts: list[Draft]
    placeholders: dict[str, str]  # what its drafts' patterns were filled from

    @property
    def top_queries(self) -> list[str]:
        """The busiest, if it had any when it was drafted."""
        top = self.placeholders.get("top query")
        return [top] if top else []

    def current(self, field: SnippetField) -> str:
        return self.title if field == "title" else self.description


@dataclass(frozen=True)
class Proposal:
    group: str  # "" for a page alone
    field: SnippetField
    pages: list[DraftedPage]  # all with the same ideas, in the same order
    is_worth_testing: bool = True  # False where it has no pages because no idea was expected to gain clicks

    @property
    def name(self) -> str:
        return self.group or self.pages[0].url

    @property
    def ideas(self) -> list[str]:
        return [draft.idea for draft in self.pages[0].drafts]

    def without(self, urls: Container[str]) -> Proposal:
        return replace(self, pages=[page for page in self.pages if page.url not in urls])


def width(text: str, field: SnippetField) -> int:
    """In pixels, in Google's results."""
    return round(title_width(text) if field == "title" else pixel_width(text))
