"""What every publisher does. Work goes in batches, with a result per page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from seobandit.pages.snippet import FIELDS, Snippet, texts_of
from seobandit.settings.model import SnippetField


@dataclass(frozen=True)
class Stored:
    """What a platform holds for a page before a test."""

    value: str  # opaque: only the publisher that read it can make sense of it
    resource: str  # pages with the same resource share one snippet, so only one can be tested


@dataclass(frozen=True)
class Change:
    url: str
    stored: str  # the value that `read` gave
    original: Snippet  # both fields, as the public page showed them then
    expected: frozenset[Snippet]  # our last confirmed write, and any later ones
    snippet: Snippet | None  # None restores what was stored, and so does a field that is None

    @property
    def fields(self) -> list[SnippetField]:
        """Those under test. Any other is not looked at, so that a person's new title blocks no description."""
        return [field for field in FIELDS if self.our_texts(field)]

    def wanted(self, field: SnippetField) -> str | None:
        return texts_of(self.snippet).get(field) if self.snippet else None

    def our_texts(self, field: SnippetField) -> set[str]:
        """Any text but these and the stored one is a person's edit."""
        snippets = [self.snippet or Snippet(), *self.expected]
        return {text for snippet in snippets if (text := texts_of(snippet).get(field)) is not None}


@dataclass(frozen=True)
class Failed:
    reason: str  # a sentence for the user, with the fix


@dataclass(frozen=True)
class Edited:
    """A person changed a field under test, so it was left alone. A restore still takes our text out of the other."""


@dataclass(frozen=True)
class Paste:
    steps: str  # how the user can make a winner permanent by hand


class Publisher(Protocol):
    """A failure of the whole platform raises ServiceError. Repeating any call is harmless."""

    patience_hours: float  # how long caches and deploys may keep a change off the public page
    lays_over: bool  # whether the site's own text stays beneath ours

    def check(self) -> None:
        """Proves access, and changes nothing."""

    def warnings(self) -> list[str]:
        """What works for now but should be put right, each with its fix. For `doctor`."""
        return []

    def days_not_served(self, first: date, last: date) -> list[date]:
        """The days on which the platform is known to have shown the pages' own texts for a time, in place of ours."""
        return []

    def objection(self, snippet: Snippet) -> str | None:
        """Why the platform cannot publish this, or would mangle it."""
        return None

    def read(self, urls: Sequence[str]) -> dict[str, Stored | Failed]:
        """Whatever is live, an earlier test's winner included, is what a restore will bring back."""

    def write(self, changes: Sequence[Change]) -> dict[str, Edited | Failed]:
        """Applies the changes, and returns those that were not made, by URL."""

    def rewritten(self, stored: str, rewrite: Callable[[str], str]) -> str:
        """A restore value whose texts have been corrected. Only a platform that replaces the page's own holds any."""
        return stored

    def laid_by_us(self, stored: str) -> Snippet:
        """The texts in a value from `read` that seobandit laid over the page, unlike an entry that a person typed."""
        return Snippet()

    def overrides(self, site_property: str) -> dict[str, Snippet]:
        """What is laid over the site's pages now, by URL."""
        return {}

    def withdraw(self, urls: Sequence[str]) -> dict[str, Failed]:
        """Removes these pages' overrides, whatever they hold, and returns those that remain."""
        return {}

    def make_permanent(self, winners: Mapping[str, Snippet]) -> dict[str, Paste | Failed]:
        """Moves overrides into the site's own fields, and returns those that were not moved."""
        return {}
