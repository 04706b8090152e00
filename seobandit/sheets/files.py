"""The one reader of users' files: CSV, TSV, Markdown, workbooks and zips as numbered rows of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import chardet

from seobandit.basics.errors import UserError
from seobandit.basics.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from seobandit.sheets.markdown import tables_in
from seobandit.sheets.workbooks import Places, read_workbook

SEPARATORS = "\t;,|"
# What spreadsheets save. Each rarer encoding that is allowed makes short western files likelier to be misread.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = (
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "cp949",
    "cp950",
)
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"  # text pasted from a browser often has these at its ends
LONGEST_LINE = 2**20
LARGEST_MARKDOWN = 2**20
FENCE_OR_RULE = re.compile(r"^\s{0,8}(```|~~~|[|: ]*-+[: ]*\|)", re.MULTILINE)
FORMULA = re.compile(r"'*\s*[=+\-@]")  # in CSV it is written with one more ' in front, and read with one fewer
BAD_QUOTES = "\0"  # stands for a row that cannot be split into cells
OTHER_FORMATS = "Save it as .xlsx or CSV, without a password."

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


@dataclass(frozen=True)
class Sheet:
    name: str  # the tab or the file inside a zip; "" for a plain file
    rows: Iterator[Row]  # without the empty ones
    code_page: str = ""  # where the text is not Unicode, the guess that it was read with
    formatted: Callable[[], Places] = set  # the cells whose number a workbook shows otherwise than it is read


def read_sheets(path: Path) -> Iterator[Sheet]:
    """Text comes once for each separator: the header, which only the caller knows, tells which is right."""
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            data = b"".join(_chunks(file))
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}.") from error
    if not data.startswith(b"PK\x03\x04"):
        yield from _text_sheets(path, "", data)
        return
    entries = _unpack(path, data)
    if "xl/workbook.xml" in entries:
        for name, rows, formatted in read_workbook(data, entries):
            yield Sheet(name, _filled(rows), formatted=formatted)
        return
    tables = [name for name in entries if name.lower().endswith((".csv", ".tsv")) and not name.startswith("__MACOSX")]
    if not tables:
        raise UserError(f"{path.name} is neither an xlsx workbook nor a zip of CSV files. {OTHER_FORMATS}")
    for name in tables:
        yield from _text_sheets(path, name, entries[name])


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UserError(f"The file holds more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB unpacked. Split it.")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    """A pipe states no size, and a zip may state a wrong one."""
    size = 0
    while chunk := file.read(2**20):
        _check_size(size := size + len(chunk))
        yield chunk


def _unpack(path: Path, data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            _check_size(sum(entry.file_size for entry in entries))
            if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
                raise zipfile.BadZipFile("unusual compression")  # the others unpack without a bound
            return {entry.filename: b"".join(_chunks(archive.open(entry))) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise UserError(f"{path.name} is damaged or has a password ({error}). Download or save it again.") from error


def _text_sheets(path: Path, name: str, data: bytes) -> Iterator[Sheet]:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS + 1:
        raise UserError(f"{path.name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=UNICODE + CODE_PAGES, compat_names=False)
    if not (encoding := guess["encoding"]):
        raise UserError(f"{path.name} is not a CSV, an xlsx or a zip. {OTHER_FORMATS}")
    code_page = "" if encoding in UNICODE else encoding

    def opened() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")

    may_be_markdown = not name and len(data) <= LARGEST_MARKDOWN
    if may_be_markdown and FENCE_OR_RULE.search(text := opened().read()):
        for place, table in tables_in(text).items():
            for separator in SEPARATORS:
                yield Sheet(place, _filled(_split(io.StringIO(table, newline=""), separator)), code_page)
    for separator in SEPARATORS:
        yield Sheet(name, _filled(_split(_lines(opened()), separator)), code_page)


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), "")):
        if len(line) == LONGEST_LINE:
            raise UserError(f"The file has a line of over {LONGEST_LINE:,} characters, so it is not a table.")
        if number or not line.startswith("sep="):  # a hint for Excel, which does not show it as a row
            yield line


def _split(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    # Unless it is strict, the reader drops a description's own quotes, or runs on into the next rows.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            for cells in reader:
                yield [cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell for cell in cells]
            return
        except csv.Error:
            yield [BAD_QUOTES]


def _filled(rows: Iterator[list[str]]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        cells = [cell.strip().strip(INVISIBLE).strip() for cell in row]
        if any(cells):
            yield number, cells
