"""Excel workbooks as rows of text."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum
lazy from openpyxl import load_workbook

from seobandit.basics.errors import UserError
from seobandit.basics.limits import MAX_UNPACKED_BYTES

MAX_CELLS = 10_000_000  # from A1 to the last row and column that hold a value, over all tabs
FIGURE = re.compile(r"[\d\s.,%]+")

Places = set[tuple[int, int]]  # each a row's number and a cell's index in that row


class Tab(NamedTuple):
    name: str
    rows: Iterator[list[str]]
    formatted: Callable[[], Places]  # slow, and seldom needed


def read_workbook(data: bytes, entries: Mapping[str, bytes]) -> Iterator[Tab]:
    try:
        size = _Size()
        for name in sorted(entries, key=lambda name: "sharedstrings" not in name.lower()):
            if name.lower().endswith(".xml"):
                size.add(entries[name])
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for tab in workbook.sheets_metadata:
            if tab.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(tab.name, load_merged_cells=True)
                yield Tab(tab.name, _rows(sheet), cache(partial(_formatted_cells, data, sheet)))
    except (CalamineError, expat.ExpatError, ValueError, IndexError) as error:
        raise UserError(f"The workbook cannot be read ({error}). Save it again as .xlsx or CSV.") from error


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    merged = {(top, left): bottom for (top, left), (bottom, _) in sheet.merged_cell_ranges if bottom > top}
    carried: dict[int, tuple[int, str]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        cells = [_text(cell) for cell in row]
        # A group or a URL merged over several rows belongs to each; a figure would be counted twice.
        for index, text in enumerate(cells if merged else ()):
            if (bottom := merged.get((number, sheet.start[1] + index))) and not FIGURE.fullmatch(text):
                carried[index] = bottom, text
            elif index in carried and number <= carried[index][0]:
                cells[index] = carried[index][1]
        yield cells


def _formatted_cells(data: bytes, sheet: CalamineSheet) -> Places:
    """Such as 0.2 shown as 20%, and every date. The fast reader knows no formats, so a second library is asked."""
    assert sheet.start and sheet.end
    left, (bottom, right) = sheet.start[1], sheet.end
    with warnings.catch_warnings(action="ignore"):  # about features that it could not save
        tab = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[sheet.name]
        rows = tab.iter_rows(min_row=1, max_row=bottom + 1, min_col=left + 1, max_col=right + 1)
        return {
            (number, index)
            for number, row in enumerate(rows, 1)
            for index, cell in enumerate(row)
            if _is_shown_otherwise(cell.value, cell.number_format)
        }


def _is_shown_otherwise(value: object, number_format: str) -> bool:
    if value is None or isinstance(value, str):
        return False
    is_plain_whole_number = isinstance(value, int) and number_format == "0"
    return not is_plain_whole_number and number_format.lower() not in ("general", "@")


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.value if isinstance(cell, CellError) else str(cell)


class _Size:
    """Measures a workbook before it is loaded.

    The library lays out every cell up to the farthest, and copies a shared text into each cell that uses it,
    so a file of a few kilobytes can ask for more memory than there is.
    """

    def __init__(self) -> None:
        self.shared_lengths: list[int] = []
        self.cells = self.characters = 0

    def add(self, xml: bytes) -> None:
        self.row = self.column = self.height = self.width = 0
        self.defines_shared = self.uses_shared = False
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
        parser.Parse(xml, True)
        self.cells += self.height * self.width

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self.row, self.column = int(place[len(letters) :]), _column_number(letters)
            else:
                self.column += 1
            self.uses_shared = attributes.get("t") == "s"
        elif name in ("v", "is"):
            if self.row > self.height or self.column > self.width:
                self._grow()
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif name == "si":
            self.shared_lengths.append(0)
            self.defines_shared = True

    def _grow(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        if self.cells + self.height * self.width > MAX_CELLS:
            raise UserError(
                f"The workbook reaches row {self.height:,} and column {self.width:,}, past the limit of "
                f"{MAX_CELLS:,} cells. Delete stray cells far from the table, or save the table alone as CSV."
            )

    def _text(self, text: str) -> None:
        if self.defines_shared:
            self.shared_lengths[-1] += len(text)
        elif self.uses_shared and text.isdecimal():
            self.characters += self.shared_lengths[int(text)]
            self.uses_shared = False
        if self.characters > MAX_UNPACKED_BYTES:
            raise UserError(f"The workbook holds more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB of text.")


@cache
def _column_number(letters: str) -> int:
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(reversed(letters[:4])))
