"""The files that drafts are written to: a sheet to approve, a preview for a client, and prompts for a chat."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from seobandit.advice import sheet
from seobandit.advice.sheet import Cells
from seobandit.drafting.first_round import SiteDrafts
from seobandit.drafting.proposal import Draft, Proposal, width
from seobandit.reports.report import save_text
from seobandit.reports.templates import Templates
from seobandit.settings.model import Settings, SiteSettings, SnippetField
from seobandit.sheets.filling import NO_DESCRIPTION
from seobandit.words.language import speaking

PREVIEW_SUFFIXES = (".html", ".htm")
ONE_CLIENT = "A preview is for one client. Name the site with --site."


def is_preview(path: Path) -> bool:
    return path.suffix.lower() in PREVIEW_SUFFIXES


def sheet_beside(preview: Path) -> Path:
    """A model never writes the same twice, so the texts that a client saw must be kept where `add` can read them."""
    names = (preview.stem if number == 1 else f"{preview.stem}-{number}" for number in count(1))
    return next(path for name in names if not (path := preview.with_name(f"{name}.xlsx")).exists())


def write_drafted_sheet(path: Path, sites: Sequence[SiteDrafts]) -> None:
    sheet.write_rows(path, [row for site in sites for row in _rows(site)])


def _rows(site: SiteDrafts) -> Iterator[Cells]:
    advice = site.advice
    drafts = {page.url: page.drafts for proposal in site.proposals for page in proposal.pages}
    drafted_groups = {proposal.group for proposal in site.proposals if proposal.group}
    for test in advice.plan():
        for page in test.pages:
            url = page.figures.url
            if url in drafts or test.group not in drafted_groups:  # `add` refuses a group's page that has no text
                cells = _draft_cells(url, test.group, advice.field, page.current(advice.field), drafts.get(url, []))
                yield cells | sheet.advice_cells(advice, test, page)


def write_proposals(path: Path, proposals: Sequence[Proposal]) -> None:
    rows = [
        _draft_cells(page.url, proposal.group, proposal.field, page.current(proposal.field), page.drafts)
        for proposal in proposals
        for page in proposal.pages
    ]
    sheet.write_rows(path, rows)


def _draft_cells(url: str, group: str, field: SnippetField, current: str, drafts: Sequence[Draft]) -> Cells:
    """What a person needs for a decision comes first."""
    texts: Cells = {"url": url, "group": group, f"current {field}": current}
    about: Cells = {"approved": "", "current width": width(current, field)}
    for number in sheet.VARIANT_NUMBERS:
        draft = drafts[number - 1] if number <= len(drafts) else None
        texts[sheet.variant_header(number, field)] = draft and (draft.text or NO_DESCRIPTION)
        about[f"variant {number} width"] = draft and width(draft.text, field)
        about[f"variant {number} idea"] = draft and draft.idea
        about[f"variant {number} source"] = draft and draft.source
    return texts | about


def write_preview(path: Path, settings: Settings, site: SiteSettings, proposals: Sequence[Proposal]) -> None:
    templates = Templates(settings.report.templates)
    with speaking(site.language):
        html = templates.render("drafts/preview.html", site=site, proposals=proposals, agency=settings.report.agency)
    save_text(path, html)


def write_prompts(beside: Path, prompts: Sequence[str]) -> Path:
    path = beside.with_name(f"{beside.stem}-prompt.txt")
    if len(prompts) > 1:
        prompts = [f"===== Prompt {n} of {len(prompts)} =====\n\n{prompt}" for n, prompt in enumerate(prompts, 1)]
    save_text(path, "\n\n".join(prompts))
    return path
