"""A page's title and description: what Google may show for it."""

from collections.abc import Iterable
from dataclasses import dataclass

from seobandit.settings.model import SnippetField

FIELDS: tuple[SnippetField, ...] = ("title", "description")


@dataclass(frozen=True)
class Snippet:
    """None leaves that part to the page. A description of "" is no description at all."""

    title: str | None = None
    description: str | None = None

    def __getitem__(self, field: SnippetField) -> str:
        return (self.title if field == "title" else self.description) or ""

    def over(self, original: Snippet) -> Snippet:
        """What the page shows when it has this one."""
        return Snippet(**(texts_of(original) | texts_of(self)))

    def only(self, fields: Iterable[SnippetField]) -> Snippet:
        return Snippet(**{str(field): text for field, text in texts_of(self).items() if field in fields})

    def __str__(self) -> str:
        """On one line."""
        description = "(no description)" if self.description == "" else self.description
        if self.title is None:
            return description or ""
        return f"[title] {self.title}" + (f" [description] {description}" if description else "")


def texts_of(snippet: Snippet) -> dict[SnippetField, str]:
    """The fields that it sets."""
    return {field: text for field in FIELDS if (text := getattr(snippet, field)) is not None}
