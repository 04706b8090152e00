"""A challenger as the user typed it, which may be a pattern such as "{title} from {price}"."""

import re
from dataclasses import dataclass

# A backslash before a brace makes it plain text.
PLACEHOLDER = re.compile(r"(?<![{\\])\{([^{}\\]+)\}(?!\})")


@dataclass(frozen=True)
class Challenger:
    """Each cell is "" where nothing was typed."""

    title: str = ""
    description: str = ""
    idea: str = ""
    source: str = ""  # what drafted it

    @property
    def cells(self) -> list[str]:
        return [cell for cell in (self.title, self.description) if cell]


def placeholder_name(typed: str) -> str:
    """One spelling for a placeholder and for the header of the column that fills it."""
    return " ".join(typed.lower().split())


def placeholders(challenger: Challenger) -> set[str]:
    return {placeholder_name(name) for cell in challenger.cells for name in PLACEHOLDER.findall(cell)}


def pattern_of(typed: Challenger) -> str | None:
    """Its cells as they were typed, if they have placeholders."""
    return "\n".join(typed.cells) if placeholders(typed) else None
