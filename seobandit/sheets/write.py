"""Spreadsheets that Excel opens correctly, and in which text never runs as a formula."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain
from numbers import Real
from pathlib import Path
from types import NoneType
from typing import TextIO

lazy from xlsxwriter import Workbook

from seobandit.basics.errors import UserError
from seobandit.sheets.files import FORMULA

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read a CSV as UTF-8
EXCEL_ROWS = 2**20
SAFE_IN_CSV = {int, date, NoneType}  # as they are


def write_sheet(path: Path, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """An xlsx by its suffix, or else CSV. None and NaN are empty cells; what is no number is written as text."""
    table = chain([headers], rows)
    try:
        if path.suffix.lower() == ".xlsx":
            path.write_bytes(_workbook([_cell(value) for value in row] for row in table))
        else:
            with _open_csv(path) as file:
                dialect = "excel-tab" if path.suffix.lower() == ".tsv" else "excel"
                csv.writer(file, dialect).writerows(map(_for_csv, table))
    except OSError as error:
        raise _cannot_write(path, error) from error


def csv_line(row: Sequence[object]) -> str:
    """One row as `write_sheet` would write it, with its line ending."""
    line = io.StringIO()
    csv.writer(line).writerow(_for_csv(row))
    return line.getvalue()


def write_csv_lines(path: Path, headers: Sequence[str], lines: Iterable[str]) -> None:
    """For millions of rows: the caller words them, and passes any text through `csv_line`."""
    try:
        with _open_csv(path) as file:
            file.writelines(chain([csv_line(headers)], lines))
    except OSError as error:
        raise _cannot_write(path, error) from error


def _open_csv(path: Path) -> TextIO:
    file = path.open("w", encoding="utf-8", newline="")
    file.write(BYTE_ORDER_MARK)  # the codec "utf-8-sig" would add it too, but is slow
    return file


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {path}: {error.strerror}. If it is open in Excel, close it.")


def check_not_the_users(path: Path, headers: Sequence[str]) -> None:
    """A CSV may be replaced only if it starts as ours do, and nobody has added a column to it."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            found = file.readline(10_000).strip().split(",")
    except FileNotFoundError:
        return
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    is_ours = found[:2] == list(headers[:2]) and set(found) <= set(headers)
    if path.stat().st_size and not is_ours:
        raise UserError(f"{path} is not as seobandit wrote it, and would be lost. Move it, or choose another folder.")


def _cell(value: object) -> str | float | Real:
    if isinstance(value, (float, Real)) and not isinstance(value, bool):  # a float is quicker to recognise
        return value if math.isfinite(value) else ""
    return "" if value is None else str(value)


def _for_csv(row: Sequence[object]) -> list[object]:
    return [value if type(value) in SAFE_IN_CSV else _defused(value) for value in row]


def _defused(value: object) -> str | float | Real:
    cell = value if isinstance(value, str) else _cell(value)
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _workbook(rows: Iterable[list[str | float | Real]]) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        widths: dict[int, int] = {}
        for number, row in enumerate(rows):
            if number == EXCEL_ROWS:
                raise UserError(f"Excel holds {EXCEL_ROWS:,} rows at most. Write a .csv file instead.")
            for column, cell in enumerate(row):
                widths[column] = max(widths.get(column, 10), len(str(cell)))
                if cell != "":
                    write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                    write(number, column, cell, None if number else bold)
        for column, width in widths.items():
            sheet.set_column(column, column, min(width + 2, 60))
    return output.getvalue()
