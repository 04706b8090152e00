"""Which columns of a plan hold the page, the group, the approval and the challengers."""

import re
from collections import defaultdict
from dataclasses import dataclass

from seobandit.pages.urls import is_a_name
from seobandit.sheets.approvals import holds_approvals, is_a_status
from seobandit.sheets.files import Row
from seobandit.sheets.plan_headers import (
    DESCRIPTION,
    ORIGINAL_WORDS,
    TITLE,
    VARIANT,
    Part,
    Sureness,
    TextHeader,
    holds_new_titles,
    may_hold_new_text,
    read_header,
)
from seobandit.sheets.table import key, keys, words
from seobandit.sheets.workbooks import FIGURE

# The likeliest first.
URL_HEADERS = keys("""url, urls, page url, full url, target url, landing page url, address, page address, web address,
    permalink, link, page link, loc, adresse, dirección, landing page, page, pages, top pages, web page,
    current url, adresse url, url de la page, die häufigsten seiten, pages les plus populaires, páginas principales,
    seite, página, path, page path, url path, slug, url slug, page slug""")
HANDLE_HEADERS = keys("handle, url handle")  # Shopify's export of products has no other address
GROUP_HEADERS = keys("group, group name, test group, page group, gruppe, groupe, grupo, gruppo, groep")
LABEL_HEADERS = keys("variant, variante, variation, version, label, variant label, variant name, variant id, arm")
LONGEST_LABEL = 24

# Headers that only a crawler or a shop writes. A crawler's descriptions are what was live, and a shop's are the body.
CRAWLER_HEADERS = set(
    keys("""status code, http status code, http code, content type, indexability, indexable status, is indexable page,
    crawl depth, inlinks, occurrences, title 1, titel 1, h1-1, meta description 1 pixel width, statuscode""")
)
SHOP_HEADERS = set(keys("handle, url handle, variant sku, regular price, short description, body (html), post type"))
# A rank tracker's plain "Description" is Google's snippet, and an audit's describes a fault.
REPORT_HEADERS = set(keys("position, rank, ranking, search volume, issue, issue name, issue type, severity"))
HTML_TAG = re.compile(r"</(p|div|li|span|h\d)>|<br\b")

LAST_WORD = set(words("final approved"))  # a description called so outranks a draft


@dataclass(frozen=True)
class PlanColumns:
    url: int | None
    url_prefix: str
    group: int | None
    label: int | None  # in a file with one row a variant, the column that says which
    approvals: list[int]
    statuses: list[int]  # these approve nothing, but may turn a row down
    challengers: list[dict[Part, int]]
    doubt: list[int]  # columns of which only the user can say which holds the challenger
    may_be_titles: list[int]  # challengers that do not say which field they are for, in a sheet about titles

    @property
    def used(self) -> set[int]:
        texts = [index for parts in self.challengers for index in parts.values()]
        return {index for index in (self.url, self.group, self.label, *self.approvals, *texts) if index is not None}


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    cells: list[str]  # the filled ones among the first rows

    @property
    def holds_figures(self) -> bool:
        return bool(self.cells) and all(map(FIGURE.fullmatch, self.cells))


def find_columns(header: list[str], below: list[Row]) -> PlanColumns:
    columns = [
        Column(index, name, [row[index] for _, row in below if index < len(row) and row[index]])
        for index, name in enumerate(header)
    ]
    texts = _text_columns(columns)
    label = _label_column(columns, texts)
    chosen = _surest({index: text for index, text in texts.items() if index != label})
    challengers, doubt = _by_number(chosen, header)
    url = _url_column(columns)
    handle = _handle_column(columns) if url is None else None
    return PlanColumns(
        url=url if handle is None else handle,
        url_prefix="" if handle is None else "/products/",
        group=next((column.index for column in _named(columns, GROUP_HEADERS)), None),
        label=label,
        approvals=[column.index for column in columns if holds_approvals(column.header, column.cells)],
        statuses=[column.index for column in columns if is_a_status(column.header)],
        challengers=challengers,
        doubt=doubt or _rivals(chosen, columns),
        may_be_titles=list(chosen) if _speaks_only_of_titles(header, chosen) else [],
    )


def _named(columns: list[Column], names: list[str]) -> list[Column]:
    found = [column for column in columns if key(column.header) in names]
    return sorted(found, key=lambda column: names.index(key(column.header)))


def _url_column(columns: list[Column]) -> int | None:
    """Beside "Slug", a "Page" column may hold the page's name."""
    named = _named(columns, URL_HEADERS)
    with_addresses = [column for column in named if not all(map(is_a_name, column.cells))]
    return next((column.index for column in with_addresses or named), None)


def _handle_column(columns: list[Column]) -> int | None:
    lists_products = _named(columns, keys("vendor, variant sku"))
    return next((column.index for column in _named(columns, HANDLE_HEADERS) if lists_products), None)


def _speaks_only_of_titles(header: list[str], chosen: dict[int, TextHeader]) -> bool:
    said = [set(words(name)) for name in header]
    has_current_title = any(name & TITLE and name & ORIGINAL_WORDS for name in said)
    names_a_field = any(name & DESCRIPTION for name in said) or any(text.part == "title" for text in chosen.values())
    return has_current_title and not names_a_field


def _text_columns(columns: list[Column]) -> dict[int, TextHeader]:
    names = {key(column.header) for column in columns}
    too_weak = set()
    if names & CRAWLER_HEADERS:
        too_weak |= {Sureness.NUMBER, Sureness.META, Sureness.TEXT}
    if names & REPORT_HEADERS:
        too_weak |= {Sureness.TEXT}
    is_a_shops = bool(names & SHOP_HEADERS)
    if is_a_shops:
        too_weak |= {Sureness.NUMBER, Sureness.TEXT}
    texts = {}
    for column in columns:
        text = read_header(column.header)
        if not text or text.sureness in too_weak or column.holds_figures:
            continue
        is_a_body = text.sureness is Sureness.TEXT and any(map(HTML_TAG.search, column.cells))
        is_a_products_variant = is_a_shops and not text.number and words(column.header)[0] in VARIANT
        if not is_a_body and not is_a_products_variant:
            texts[column.index] = text
    return texts


def _label_column(columns: list[Column], texts: dict[int, TextHeader]) -> int | None:
    for column in _named(columns, LABEL_HEADERS):
        others = _surest({index: text for index, text in texts.items() if index != column.index})
        if len(others) == 1 and column.cells and max(map(len, column.cells)) <= LONGEST_LABEL:
            return column.index
    return None


def _surest(texts: dict[int, TextHeader]) -> dict[int, TextHeader]:
    def of(*kinds: Sureness) -> dict[int, TextHeader]:
        return {index: text for index, text in texts.items() if text.sureness in kinds}

    new = of(Sureness.VARIANT, Sureness.NUMBER)
    plain = of(Sureness.META) or of(Sureness.TEXT)
    numbered = {index: text for index, text in plain.items() if text.number}
    starts_at_one = any(text.number == 1 for text in numbered.values())
    if new:  # "Description 2" carries on from "Variant 1", but not from a live "Description 1"
        return new if starts_at_one else new | numbered
    return numbered if starts_at_one else plain


def _by_number(texts: dict[int, TextHeader], header: list[str]) -> tuple[list[dict[Part, int]], list[int]]:
    """Each challenger's columns, and any two columns that claim the same place."""
    places: dict[int, dict[Part, int]] = defaultdict(dict)
    for index, text in texts.items():
        number = text.number or (2 if "alternative" in words(header[index]) else 1)
        earlier = places[number].setdefault(text.part, index)
        if earlier != index:
            return [], [earlier, index]
    return [parts for _, parts in sorted(places.items()) if set(parts) != {"idea"}], []


def _rivals(chosen: dict[int, TextHeader], columns: list[Column]) -> list[int]:
    """Columns that may replace the chosen ones: any beside "Meta description", a final one beside a draft."""
    if not chosen:
        return []
    unknown = [column for column in columns if not read_header(column.header) and not column.holds_figures]
    if any(text.sureness in (Sureness.VARIANT, Sureness.NUMBER) for text in chosen.values()):
        finals = [column for column in unknown if LAST_WORD & set(words(column.header))]
        rivals = [column.index for column in finals if may_hold_new_text(column.header)]
    else:
        rivals = [one.index for one in unknown if may_hold_new_text(one.header) or holds_new_titles(one.header)]
    return [*chosen, *rivals] if rivals else []
