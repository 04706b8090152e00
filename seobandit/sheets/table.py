"""Finds the table in a file: which sheet, which separator, and which row is its header."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from seobandit.basics.errors import UserError
from seobandit.pages.urls import without_invisibles
from seobandit.sheets.files import BAD_QUOTES, Row, Sheet, read_sheets

HEADER_WITHIN_ROWS = 30
FULL_HEADER = 3  # the least score of a header that has all the columns needed

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    file: str
    sheet: Sheet
    header: list[str]
    top: list[Row]  # the first rows under the header, already taken from the sheet

    def rows(self) -> Iterator[Row]:
        """Can be read once. Every row is at least as wide as the header."""
        for number, cells in chain(self.top, self.sheet.rows):
            if cells != self.header:  # files pasted together repeat it
                yield number, cells + [""] * (len(self.header) - len(cells))

    def fault(self, cells: list[str]) -> str:
        """Why a row's cells cannot be trusted to stand under their headers, or ""."""
        if cells[0] == BAD_QUOTES:
            return 'Its quotes do not pair up. Put the whole cell in double quotes, and write a quote inside it as "".'
        if any(cells[len(self.header) :]):
            advice = "Put a text or a number that holds commas in double quotes, and write a bar in Markdown as \\|."
            return f"It has more cells than the header. {advice}"
        return ""

    def lacks(self, what: str, advice: str) -> UserError:
        return UserError(f"{self.file} has no {what}; its columns are {listed(self.header)}. {advice}")


def listed(headers: Iterable[str]) -> str:
    return ", ".join(repr(header[:60]) for header in headers if header)


def find_table(path: Path, score: Callable[[list[str], list[Row]], int]) -> Table:
    """`score` rates a row as a header, given the rows below it. The first of the best is taken."""
    best: Table | None = None
    best_rating = (-1, False, False, 0)
    as_good: set[str] = set()
    for sheet in read_sheets(path):
        top = list(islice(sheet.rows, HEADER_WITHIN_ROWS))
        for at, (_, cells) in enumerate(top):
            below = top[at + 1 :]
            points = score(cells, below)
            # Where no row has all the columns needed, the error should quote the topmost, whatever its separator.
            height = 0 if points >= FULL_HEADER else -at
            rating = points, sum(map(bool, cells)) > 1, bool(below), height
            if rating > best_rating:
                best, best_rating, as_good = Table(path.name, sheet, cells, below), rating, set()
            elif rating == best_rating and rating[0] >= FULL_HEADER:
                as_good.add(sheet.name)
    if best is None:
        raise UserError(f"{path.name} is empty. Give a CSV, an xlsx or Search Console's zip with a table in it.")
    if others := sorted(as_good - {best.sheet.name, ""}):
        log.warning("Only %s in %s was read, not %s.", best.sheet.name, path.name, ", ".join(others))
    return best


def words(header: str) -> list[str]:
    """A header without its case, accents and punctuation: "Variant_1" and "VARIANT1" are ["variant", "1"]."""
    letters = unicodedata.normalize("NFKD", header[:200].casefold())
    bare = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Mc", "Cf"))
    return re.findall(r"[^\W\d_]+|\d+", bare)


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    return "".join(words(header))


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """One spelling for a label or a group's name, however it was typed."""
    return " ".join(without_invisibles(unicodedata.normalize("NFKC", name)).casefold().split()).rstrip(".") or name


def keys(names: str) -> list[str]:
    return [key(name) for name in names.split(",")]
