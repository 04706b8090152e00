"""A table of clicks and impressions: its columns in any language, and its rows as numbers."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from seobandit.basics.errors import UserError
from seobandit.sheets.dates import YEAR_FIRST
from seobandit.sheets.files import Row
from seobandit.sheets.plan_columns import LABEL_HEADERS, URL_HEADERS
from seobandit.sheets.table import Table, find_table, key, keys
from seobandit.sheets.values import read_count, read_position

HEADERS = {
    "date": keys("""date, dates, day, data date, date range, week, month, datum, tag, fecha, día, jour, data, dato,
        päivämäärä, tarih, tanggal, ngày, дата, ημερομηνία, 日付, 日期, 날짜, วันที่, תאריך, التاريخ"""),
    "clicks": keys("""clicks, click, url clicks, total clicks, klicks, clics, clic, cliques, klikken, aantal klikken,
        klik, klick, klikk, kliknięcia, kliknutí, prokliky, klikkaukset, tıklamalar, клики, кліки, クリック数,
        点击次数, 點擊, 클릭수, organic google search clicks"""),
    "impressions": keys("""impressions, impression, impr, imps, total impressions, impressionen, impresiones,
        impressioni, impressões, vertoningen, weergaven, visninger, eksponeringer, exponeringar, wyświetlenia,
        zobrazení, näyttökerrat, gösterimler, tayangan, показы, покази, 表示回数,
        展示, 展示次数, 曝光, 노출, 노출수, organic google search impressions"""),
    "position": keys("""position, average position, avg position, avg pos, pos, rank, posición, posizione, posição,
        positie, pozycja, pozice, sijainti, pozisyon, posisi, позиция, позиція, 掲載順位, 排名, 게재 순위,
        organic google search average position"""),
    "position sum": keys("sum position, sum top position"),  # BigQuery's, counted from 0
    "variant": [*LABEL_HEADERS, *keys("variants, description, meta description")],
    "page": [*URL_HEADERS, *keys("landing page + query string")],
    "search type": keys("search type"),
    "query": keys("query, queries, search query, top queries, keyword, suchanfrage, requête, consulta"),
    "anonymised": keys("is anonymized query"),
}
SCORED = {"date", "clicks", "impressions", "position", "variant"}
NOT_WEB = set(keys("image, images, video, news, google news, discover"))
SEARCH_CONSOLE_ORDER = {"date": 0, "clicks": 1, "impressions": 2, "position": 4}
TOTAL = set(keys("total, totals, grand total, sum, summe, gesamt, gesamtergebnis, totale, totaal, total general"))

NUMBERED_PERIOD = re.compile(r"(day|week|month|w)? ?\d{1,3}", re.IGNORECASE)


log = logging.getLogger(__name__)


class FigureRow(NamedTuple):
    number: int
    date: str  # as typed; this, the variant and the page are "" where the file has no such column
    variant: str
    page: str
    clicks: int
    impressions: int
    position: float | None
    fingerprint: int  # of the whole row, other columns too


@dataclass(frozen=True)
class FigureTable:
    table: Table
    columns: dict[str, int]

    def place(self, number: int) -> str:
        return f"{self.table.file}, row {number}"

    @property
    def is_bulk_export(self) -> bool:
        """Search Console's export to BigQuery, in which rows that look alike are different searches."""
        return "position sum" in self.columns or "anonymised" in self.columns

    def rows(self) -> Iterator[FigureRow]:
        """Leaves out notes, a row of totals and rows whose figures have yet to be filled in."""
        count, position = cache(read_count), cache(read_position)
        names = [self.columns.get(role) for role in ("date", "variant", "page")]
        is_total = cache(lambda text: key(text) in TOTAL)
        so_far = 0
        for number, cells in self._web_rows():
            if is_total(cells[-1]) and len(cells) > len(self.table.header):  # where Google Analytics labels it
                continue
            if fault := self.table.fault(cells):
                raise UserError(f"{self.place(number)}: {fault}")
            date, variant, page = ("" if index is None else cells[index] for index in names)
            if not (cells[self.columns["clicks"]] or cells[self.columns["impressions"]]):
                continue
            if is_total(date or variant) or is_total(cells[0]):
                continue
            clicks = self._read(count, "clicks", number, cells)
            impressions = self._read(count, "impressions", number, cells)
            is_an_unlabelled_total = not (date or variant) and impressions == so_far
            if is_an_unlabelled_total:
                continue
            so_far += impressions
            if clicks > impressions:
                raise UserError(
                    f"{self.place(number)} has more clicks ({clicks:,}) than impressions ({impressions:,}). "
                    "Are the two columns swapped?"
                )
            rank = self._read(position, "position", number, cells) if "position" in self.columns else None
            if "position sum" in self.columns and impressions:
                rank = 1 + self._read(count, "position sum", number, cells) / impressions
            yield FigureRow(number, date, variant, page, clicks, impressions, rank, hash(tuple(cells)))

    def _web_rows(self) -> Iterator[Row]:
        """Only web results show a description. Says, at the end, what the rows leave out."""
        search_type, query = self.columns.get("search type"), self.columns.get("query")
        other_searches, has_unnamed_queries = 0, False
        for number, cells in self.table.rows():
            if search_type is not None and key(cells[search_type]) in NOT_WEB:
                other_searches += 1
                continue
            has_unnamed_queries |= query is not None and not cells[query]
            yield number, cells
        if other_searches:
            log.warning("Rows of image, video, news or Discover results were left out: %d.", other_searches)
        if query is not None and not (has_unnamed_queries and self.is_bulk_export):
            log.warning(
                "%s has a row for each query. Such rows leave out anonymised searches. "
                "For a page's true totals, export without the query column.",
                self.table.file,
            )

    def _read[Value](self, convert: Callable[[str], Value], role: str, number: int, cells: list[str]) -> Value:
        try:
            return convert(cells[self.columns[role]])
        except ValueError as error:
            raise UserError(f"{self.place(number)}, {role}: {error}.") from error


def find_figures(path: Path) -> FigureTable:
    table = find_table(path, lambda header, below: len(_columns(header, below).keys() & SCORED))
    columns = _columns(table.header, table.top)
    for role in ("clicks", "impressions"):
        if role not in columns:
            raise table.lacks(
                f"column of {role}",
                "Give the columns variant, impressions and clicks, with a date if you have it, or export Search "
                "Console's Performance report (not Indexing) with clicks and impressions on and no comparison.",
            )
    for role in ("clicks", "impressions"):
        if sum(_name(cell) == _name(table.header[columns[role]]) for cell in table.header) > 1:
            raise UserError(f"{table.file} has several columns of {role}. Keep one, and put the variants in rows.")
    if "date" in columns:
        periods = [cells[columns["date"]] for _, cells in table.top if len(cells) > columns["date"]]
        if periods and all(map(NUMBERED_PERIOD.fullmatch, periods)):  # "Week 1" is no date: these are totals
            del columns["date"]
    return FigureTable(table, columns)


def _name(header: str) -> str:
    name, _, remark = header.partition("(")
    return key(header if "%" in remark else name)


def _columns(header: list[str], below: list[Row]) -> dict[str, int]:
    names = [_name(cell) for cell in header]
    columns = {role: names.index(name) for role, known in HEADERS.items() for name in reversed(known) if name in names}
    if not columns.keys() >= SEARCH_CONSOLE_ORDER.keys() and _is_search_console(header, below):
        return SEARCH_CONSOLE_ORDER | columns
    return columns


def _is_search_console(header: list[str], below: list[Row]) -> bool:
    """Its exports have one order in every language; a fourth column that is the second over the third proves it."""
    if len(header) != 5 or not below or YEAR_FIRST.match(header[0]):
        return False
    try:
        for _, (day, clicks, impressions, ctr, _) in below:
            rate = float(ctr.replace(",", ".").strip("%\xa0 ") or 0) / (100 if "%" in ctr else 1)
            if not YEAR_FIRST.match(day):
                return False
            if abs(read_count(clicks) / (read_count(impressions) or 1) - rate) > 1e-3:
                return False
    except ValueError:
        return False
    return True
