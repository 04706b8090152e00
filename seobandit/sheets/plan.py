"""The spreadsheet of `add --from`: which pages to test, with which texts."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from seobandit.basics.errors import UserError
from seobandit.basics.limits import MAX_DESCRIPTION_CHARACTERS, MAX_VARIANTS
from seobandit.sheets.approvals import is_a_veto, says_yes, turns_down
from seobandit.sheets.damage import damage, is_a_note, misreading
from seobandit.sheets.files import Row
from seobandit.sheets.patterns import Challenger, placeholder_name, placeholders
from seobandit.sheets.plan_columns import PlanColumns, find_columns
from seobandit.sheets.plan_headers import HEADING, TITLE, holds_new_titles, means_original, variant_number
from seobandit.sheets.table import FULL_HEADER, Table, find_table, listed, name_key, words
from seobandit.words.wording import count

NUMBER_OR_DATE = re.compile(r"-?\d[\d.:e+ -]*")
ADVICE = "Name the columns url, variant 1, variant 2 and so on, and a column of titles variant 1 title."
ELEMENT_COLUMNS = ("element", "field", "tag", "type", "test type")
# What seobandit's own sheets say about a page and its drafts, for the person who reads them.
OWN_REMARKS = re.compile(
    r"current (title|description|width)|variant \d (width|source)|problems|title|top query|other queries|"
    r"clicks a month|branded clicks|position|(usual )?CTR %|clicks below usual|smallest lift %"
)
ONLY_IN_OWN_SHEETS = {"current width", "smallest lift %"}

log = logging.getLogger(__name__)

Problem = tuple[int, str]  # a row's number and the cause


@dataclass(frozen=True)
class PlanRow:
    number: int  # as the spreadsheet shows it; with one row a variant, the page's first
    url: str  # as typed
    group: str  # "" for none
    variants: list[Challenger]  # one with no cells where the page has no text for it
    columns: dict[str, str]  # the other cells, by the placeholder that each would fill

    @property
    def texts(self) -> list[str]:
        return [cell for challenger in self.variants for cell in challenger.cells]


@dataclass(frozen=True)
class PlanSheet:
    rows: list[PlanRow]
    problems: list[Problem]  # such a row is not in `rows`
    account: list[str] = field(default_factory=list)  # sentences on what was used, and what was left out


@dataclass(frozen=True)
class Line:
    """One row of the file. A page has several where the file has one row a variant."""

    row: PlanRow
    label: str
    approved: bool


def read_plan(path: Path) -> PlanSheet:
    table = find_table(path, _score)
    columns = find_columns(table.header, table.top)
    if columns.url is None:
        raise table.lacks("column of URLs", ADVICE)
    if columns.doubt:
        rivals = listed(table.header[index] for index in columns.doubt)
        raise UserError(f"{table.file} leaves in doubt which of {rivals} to test. {ADVICE}")
    if not columns.challengers:
        raise table.lacks("column of variants", f"A crawler's own columns count as what is live. {ADVICE}")
    if unclear := listed(table.header[index] for index in columns.may_be_titles):
        raise UserError(
            f"{table.file} does not say whether the texts under {unclear} are titles or descriptions. "
            "Name the columns variant 1 title or variant 1 description, and so on."
        )
    if veto := listed(filter(is_a_veto, table.header)):
        raise UserError(f"Under {veto}, a yes would mean no. Name it approved, and put yes on the rows to start.")

    return _read_rows(table, columns, columns.url)


def _read_rows(table: Table, columns: PlanColumns, url: int) -> PlanSheet:
    lines, problems = _read_lines(table, columns, url)
    typed_groups = {line.row.group for line in lines if line.row.texts}
    lines = [line for line in lines if line.row.group in typed_groups]
    unapproved = [line.row.number for line in lines if not line.approved]
    lines = [line for line in lines if line.approved]
    filling = _placeholders_by_test(lines)
    sound = []
    for line in lines:
        if cause := _fault(line.row, filling[_test_of(line.row)], table):
            problems.append((line.row.number, cause))
        else:
            sound.append(line)
    rows = _without_emptied_groups(_one_row_a_page(sound, problems), problems)
    if not rows and not problems and not unapproved:
        raise UserError(f"{table.file} has no variants. Type a new description beside each page that you want to test.")
    names = set().union(*filling.values())
    if table.sheet.code_page:
        _show_guessed_words(table, rows, names)
    return PlanSheet(rows, sorted(problems), _account(table, columns, names, unapproved))


def has_variants(path: Path) -> bool:
    """Whether the file holds typed work, approved or not."""
    try:
        table = find_table(path, _score)
    except UserError:
        return False
    columns = find_columns(table.header, table.top)
    typed_in = [*columns.doubt, *(index for parts in columns.challengers for index in parts.values())]
    return any(cells[index] for _, cells in table.rows() for index in typed_in)


def _score(header: list[str], below: list[Row]) -> int:
    columns = find_columns(header, below)
    return FULL_HEADER if columns.url is not None and (columns.challengers or columns.doubt) else 0


def _read_lines(table: Table, columns: PlanColumns, url: int) -> tuple[list[Line], list[Problem]]:
    """Leaves out the rows in which nothing was typed."""
    used = columns.used
    others = {placeholder_name(name): index for index, name in enumerate(table.header) if name and index not in used}
    groups: dict[str, str] = {}  # each as it was first typed
    lines, problems = [], []
    for number, cells in table.rows():
        if cause := table.fault(cells):
            problems.append((number, cause))
            continue
        label = "" if columns.label is None else cells[columns.label]
        group = "" if columns.group is None else cells[columns.group]
        row = PlanRow(
            number,
            cells[url] and columns.url_prefix + cells[url],
            groups.setdefault(name_key(group), group),
            [Challenger(**{part: cells[index] for part, index in parts.items()}) for parts in columns.challengers],
            {name: cells[index] for name, index in others.items()},
        )
        joins_a_group = row.group and row.url  # whose pattern it may share
        if (row.texts or joins_a_group) and not means_original(label):
            lines.append(Line(row, label, _is_approved(cells, columns)))
    return lines, problems


def _is_approved(cells: list[str], columns: PlanColumns) -> bool:
    is_turned_down = any(turns_down(cells[index]) for index in columns.statuses)
    return not is_turned_down and all(says_yes(cells[index]) for index in columns.approvals)


def _without_emptied_groups(rows: list[PlanRow], problems: list[Problem]) -> list[PlanRow]:
    with_texts = {row.group for row in rows if row.texts}
    first_rows = {row.group: row.number for row in reversed(rows) if row.group not in with_texts}
    for group, number in first_rows.items():
        problems.append((number, f"The group {group} has texts only in rows that are bad or not approved."))
    return [row for row in rows if row.group in with_texts]


def _test_of(row: PlanRow) -> str:
    return row.group or row.url


def _placeholders_by_test(lines: list[Line]) -> dict[str, set[str]]:
    names: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        names[_test_of(line.row)].update(*map(placeholders, line.row.variants))
    return names


def _fault(row: PlanRow, filling: set[str], table: Table) -> str:
    if not row.url:
        return "It has a variant but no URL."
    cells = [("A variant", text) for text in row.texts]
    cells += [("An idea", challenger.idea) for challenger in row.variants]
    cells += [("The group's name", row.group), ("The URL", row.url)]
    cells += [(f"The column for {{{name}}}", cell) for name, cell in row.columns.items() if name in filling]
    for what, cell in cells:
        if len(cell) > MAX_DESCRIPTION_CHARACTERS:
            return f"{what} has {len(cell):,} characters; the limit is {MAX_DESCRIPTION_CHARACTERS:,}."
        if found := damage(cell) or (table.sheet.code_page and misreading(cell)):
            return f"{what} holds {found}."
    if note := next(filter(is_a_note, row.texts), ""):
        return (
            f"“{note[:80]}” looks like a note, and would be published as it stands. Empty the cell, or type the text."
        )
    if element := _other_element(row):
        return f"It is marked “{element}”, but its texts are in a column of descriptions. {ADVICE}"
    for name, cell in row.columns.items():
        if name in filling and NUMBER_OR_DATE.fullmatch(cell) and _is_formatted(table, row.number, name):
            return (
                f"The column for {{{name}}} would give {cell}, without the format that the workbook shows. "
                "Type it as text, with ' in front, or save the sheet as CSV UTF-8."
            )
    return ""


def _other_element(row: PlanRow) -> str:
    """Some plans list titles, headings and descriptions in one column, and say in another which is which."""
    if any(challenger.title for challenger in row.variants):
        return ""
    marks = [row.columns.get(name, "") for name in ELEMENT_COLUMNS]
    return next((mark for mark in marks if set(words(mark)) & (TITLE | HEADING)), "")


def _is_formatted(table: Table, number: int, name: str) -> bool:
    named = [index for index, header in enumerate(table.header) if placeholder_name(header) == name]
    return (number, named[-1]) in table.sheet.formatted()


def _one_row_a_page(lines: list[Line], problems: list[Problem]) -> list[PlanRow]:
    pages: dict[tuple[str, str], list[Line]] = defaultdict(list)
    # The pages of a group share their labels, so that a page without an A still has its B second.
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    for line in lines:
        pages[line.row.group, line.row.url].append(line)
        labels[_test_of(line.row)][name_key(line.label)] = None

    rows = []
    for own in pages.values():
        first = own[0].row
        order = sorted(labels[_test_of(first)], key=lambda label: variant_number(label) or MAX_VARIANTS)
        variants = _merged(own, order, problems)
        typed = sum(bool(challenger.cells) for challenger in variants)
        if typed >= MAX_VARIANTS:
            problems.append((first.number, f"It has {typed} challengers; the limit is {MAX_VARIANTS - 1}."))
        else:
            rows.append(replace(first, variants=variants))
    return rows


def _merged(lines: list[Line], labels: list[str], problems: list[Problem]) -> list[Challenger]:
    """The challengers of one page, from all its rows."""
    first = lines[0].row
    found: dict[str | Challenger, list[Challenger]] = {}
    for line in lines:
        is_one_more = len(first.variants) == 1 and not line.label
        name = line.row.variants[0] if is_one_more else name_key(line.label)
        if found.setdefault(name, line.row.variants) != line.row.variants:
            problems.append((line.row.number, f"It gives other texts for the same page as row {first.number}."))
    if all(labels):
        return [found.get(label, [Challenger()])[0] for label in labels]
    return [challenger for challengers in found.values() for challenger in challengers]


def _show_guessed_words(table: Table, rows: list[PlanRow], filling: set[str]) -> None:
    texts = [text for row in rows for text in row.texts]
    texts += [cell for row in rows for name, cell in row.columns.items() if name in filling]
    guessed = {word[:30]: None for text in texts for word in text.split() if not word.isascii()}
    if guessed:
        log.warning(
            "%s does not say how its accents are stored. If these words look wrong, save it as CSV UTF-8 or xlsx: %s",
            table.file,
            " ".join(list(guessed)[:12]),
        )


def _account(table: Table, columns: PlanColumns, filling: set[str], unapproved: list[int]) -> list[str]:
    def headers(indexes: Iterable[int | None]) -> str:
        return listed(table.header[index] for index in indexes if index is not None)

    others = [index for index in range(len(table.header)) if index not in columns.used]
    for_patterns = [index for index in others if placeholder_name(table.header[index]) in filling - {"original"}]
    uses = {
        "pages": headers([columns.url]),
        "groups": headers([columns.group]),
        "variants": headers(index for parts in columns.challengers for index in parts.values()),
        "labels": headers([columns.label]),
        "approval": headers(columns.approvals),
        "placeholders": headers(for_patterns),
    }
    account = ["Columns used: " + "; ".join(f"{names} for {use}" for use, names in uses.items() if names) + "."]
    is_own_sheet = not ONLY_IN_OWN_SHEETS.isdisjoint(table.header)
    remarks = [index for index in others if is_own_sheet and OWN_REMARKS.fullmatch(table.header[index])]
    if ignored := headers(index for index in others if index not in for_patterns + remarks):
        account.append(f"Columns ignored: {ignored}.")
    if titles := headers(index for index in others if holds_new_titles(table.header[index])):
        account.append(f"The titles under {titles} are not tested. To test them, name the column variant 1 title.")
    if unapproved:
        numbers = ", ".join(map(str, unapproved[:12])) + (", …" if len(unapproved) > 12 else "")
        account.append(f"Left out {count(len(unapproved), 'row')} not approved with a plain yes: {numbers}.")
    return account
