"""The reader's language. Clients read theirs; commands, and the team's emails, are in English."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

lazy from babel.messages import mofile, pofile

ENGLISH = "en"
CATALOGUES = Path(__file__).parent / "translations"

_spoken = ContextVar("language", default=ENGLISH)
spoken = _spoken.get


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def translate(message: str) -> str:
    return _catalogue(spoken()).gettext(message)


def translate_plural(singular: str, plural: str, count: int) -> str:
    return _catalogue(spoken()).ngettext(singular, plural, count)


def _(message: str, **values: object) -> str:
    return translate(message) % values


def N_(message: str) -> str:
    """Marks a message for the catalogues, where it is translated later."""
    return message


@cache
def _catalogue(language: str) -> NullTranslations:
    """Compiled on first use, so that the .po files are the only copy."""
    if language == ENGLISH:
        return NullTranslations()
    compiled = BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
