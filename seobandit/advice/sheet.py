"""The spreadsheet of `suggest --out`, which `add --from` takes once variants are typed in."""

from collections.abc import Sequence
from pathlib import Path

from seobandit.advice.candidates import Candidate
from seobandit.advice.rounding import ctr_percent, lift_percent, monthly, rounded_position
from seobandit.advice.suggest import PlannedTest, SiteAdvice
from seobandit.basics.errors import UserError
from seobandit.settings.model import SnippetField
from seobandit.sheets.plan import has_variants
from seobandit.sheets.write import write_sheet

SUFFIXES = (".xlsx", ".csv", ".tsv")
VARIANT_NUMBERS = (1, 2)

Cells = dict[str, object]  # a row, by header


def check_destination(path: Path) -> None:
    """Before the slow work."""
    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"{path.name} is not a spreadsheet's name. End it with .xlsx or .csv.")
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.")
    if path.exists() and has_variants(path):
        raise UserError(f"{path} has variants in it, which would be lost. Choose another name, or delete it.")


def write_advice(path: Path, sites: Sequence[SiteAdvice]) -> int:
    """Returns the number of pages."""
    rows: list[Cells] = [
        {"url": page.figures.url, "group": test.group, f"current {site.field}": page.current(site.field)}
        | {variant_header(number, site.field): "" for number in VARIANT_NUMBERS}
        | advice_cells(site, test, page)
        for site in sites
        for test in site.plan()
        for page in test.pages
    ]
    write_rows(path, rows)
    return len(rows)


def write_rows(path: Path, rows: Sequence[Cells]) -> None:
    headers = list(dict.fromkeys(header for row in rows for header in row))
    write_sheet(path, headers, ([row.get(header) for header in headers] for row in rows))


def variant_header(number: int, field: SnippetField) -> str:
    return f"variant {number} title" if field == "title" else f"variant {number}"


def advice_cells(site: SiteAdvice, test: PlannedTest, candidate: Candidate) -> Cells:
    """What is known about the page."""
    page = candidate.figures
    obstacle = site.obstacle(candidate)
    obstacles = [f"Cannot be tested. {obstacle}"] if obstacle else []
    other_text = {"current description": candidate.description} if site.field == "title" else {"title": candidate.title}
    is_ranked = page.position > 0
    return {
        "problems": "; ".join(obstacles + candidate.faults),
        **other_text,
        "top query": "".join(candidate.queries[:1]),
        "other queries": "; ".join(candidate.queries[1:]),
        "clicks a month": monthly(page.clicks_a_day),
        "branded clicks": monthly(page.branded_a_day),
        "position": rounded_position(page.position) if is_ranked else None,
        "CTR %": ctr_percent(page.ctr) if is_ranked else None,
        "usual CTR %": ctr_percent(page.usual_ctr) if is_ranked else None,
        "clicks below usual": monthly(page.shortfall_a_day),
        "smallest lift %": lift_percent(test.smallest_lift) or "too few clicks",
    }
