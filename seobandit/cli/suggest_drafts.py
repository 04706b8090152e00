"""`suggest --draft`."""

from collections.abc import Iterator
from pathlib import Path

from seobandit.basics.errors import UserError
from seobandit.cli.common import finish, say, settings
from seobandit.words.wording import command_line, count
lazy from seobandit.advice.sheet import check_destination
lazy from seobandit.advice.suggest import AdviceRequest, sites_for, suggest
lazy from seobandit.drafting import output
lazy from seobandit.drafting.first_round import SiteDrafts, draft_sites
lazy from seobandit.drafting.writer import writer_for
lazy from seobandit.sheets.filling import NO_DESCRIPTION

USUAL_SHEET = Path("tests.xlsx")
READ_THEM = "Drafts are checked for numbers, prices and addresses, but their words can still be wrong. Read each one."


def suggest_drafts(request: AdviceRequest, site: str | None, out: Path | None) -> None:
    loaded, out = settings(), out or USUAL_SHEET
    chosen = sites_for(loaded, site, request)
    if output.is_preview(out) and len(chosen) > 1:
        raise UserError(output.ONE_CLIENT)
    sheet = output.sheet_beside(out) if output.is_preview(out) else out
    check_destination(sheet)
    writer = writer_for(loaded, chosen)

    advice = suggest(loaded, site, request)
    sites = draft_sites(loaded, advice.sites, writer, say)
    lines = [line for own in sites for line in _account(own, has_model=bool(loaded.drafting))]
    if any(own.advice.pages for own in sites):
        output.write_drafted_sheet(sheet, sites)
        if output.is_preview(out):
            output.write_preview(out, loaded, chosen[0], sites[0].proposals)
            lines.append(f"Wrote a preview for the client to {out}.")
        lines += [
            f"Wrote the drafts to {sheet}.",
            READ_THEM,
            "Change what you like, and type yes under “approved” beside each page to test.",
            f"Then run: {command_line('add', '--from', str(sheet))}",
        ]
    if prompts := [prompt for own in sites for prompt in own.prompts]:
        lines += [
            f"\nOr have a chat assistant write them: paste {output.write_prompts(sheet, prompts)} into it.",
            "Save its answer as answer.txt, and read it with: seobandit add --from answer.txt --dry-run",
        ]
    unanswered = [
        f"{own.advice.site.property}: the model gave no drafts for {count(pages, 'page')}. {cause}"
        for own in sites
        for cause, pages in own.losses.failures.items()
    ]
    finish(lines, advice.failures + unanswered)


def _account(drafts: SiteDrafts, has_model: bool) -> Iterator[str]:
    site, field = drafts.advice.site, drafts.advice.field
    if not drafts.advice.pages:
        yield f"{site.property}: there is no page to test."
        return
    pages = sum(len(proposal.pages) for proposal in drafts.proposals)
    yield f"{site.property}: drafted {field}s for {count(pages, 'page')}, in {count(len(drafts.proposals), 'test')}."
    if any(not draft.text for proposal in drafts.proposals for page in proposal.pages for draft in page.drafts):
        yield f"  A draft that reads {NO_DESCRIPTION} tests removing it, so that Google picks words from the page."
    if drafts.pages_without:
        yield f"  No draft was good enough for {count(drafts.pages_without, 'page')}."
    for objection, number in drafts.losses.dropped.most_common():
        yield f"  Dropped {count(number, 'draft')}, as {'it' if number == 1 else 'each'} {objection}."
    if has_model and not site.drafting:
        yield "  Nothing was sent to the model, since the site does not have `drafting = true`."
    if site.drafting and not has_model:
        yield "  No model was asked, since the settings have no [drafting] section."
