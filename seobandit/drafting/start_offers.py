"""Starts the test that an offer holds, if its pages are still as they were when it was drafted."""

import logging
from collections.abc import Sequence

from seobandit.basics.errors import ServiceError
from seobandit.core.entrants import Entrant, check_against_tests, check_on_site, holders_near, pending, read_rows
from seobandit.core.start import NO_FORECASTS, start_tests, traffic_for
from seobandit.core.work import Work
from seobandit.drafting.brief import Brief, read_briefs
from seobandit.drafting.checks import Checks
from seobandit.drafting.offers import close, proposal_of
from seobandit.drafting.own_descriptions import own_descriptions
from seobandit.drafting.proposal import Draft, DraftedPage, DraftSource, Proposal
from seobandit.pages.text import same_text
from seobandit.settings.model import SnippetField
from seobandit.sheets.filling import NO_DESCRIPTION
from seobandit.sheets.patterns import Challenger, placeholders
from seobandit.sheets.plan import PlanRow
from seobandit.store.offers import Fate, Offer

CHANGED = "The page has changed since this was drafted, so the draft is withdrawn."

log = logging.getLogger(__name__)


def start_offers(work: Work, offers: Sequence[Offer], fate: Fate) -> dict[str, str]:
    """Returns, by URL, why a page did not start. An offer none of whose pages could be reached keeps waiting."""
    proposals = [proposal_of(offer) for offer in offers]
    pages = {page.url: (proposal, page) for proposal in proposals for page in proposal.pages}
    briefs = read_briefs({url: page.top_queries for url, (_, page) in pages.items()}, work.site_settings)
    changed = {url for url, brief in briefs.items() if _has_changed(*pages[url], brief)}

    rows = [_row(number, *pages[url]) for number, url in enumerate(pages, 1) if url not in changed]
    entrants = read_rows(rows, [work.site_settings])
    held = holders_near(work.session, pending(entrants))
    check_against_tests(entrants, held, may_be_known=False)
    check_on_site(work.session, pending(entrants), work.connections, held)
    for entrant in pending(entrants):
        if entrant.row.url not in briefs:
            entrant.problem = "The page could not be read."
        elif not _has_the_drafted_texts(entrant, *pages[entrant.row.url]):
            entrant.problem = CHANGED
            changed.add(entrant.row.url)

    starting = {entrant.row.url for entrant in pending(entrants)}
    for offer, proposal in zip(offers, proposals, strict=True):
        urls = {page.url for page in proposal.pages}
        if urls & starting:
            close(work.session, offer, fate)
        elif urls & changed:
            close(work.session, offer, Fate.LAPSED)
    if starting:
        try:
            traffic = traffic_for(work.connections, pending(entrants), held)
        except ServiceError as error:
            log.warning("%s %s", error, NO_FORECASTS)
            traffic = None
        start_tests(work, pending(entrants), held, traffic)
    work.session.commit()
    return dict.fromkeys(changed, CHANGED) | {one.row.url: one.problem for one in entrants if one.problem}


def _has_changed(proposal: Proposal, page: DraftedPage, brief: Brief) -> bool:
    if not same_text(brief.current(proposal.field), page.current(proposal.field)):
        return True
    checks = Checks(brief, proposal.field)
    if any(checks.objection(draft) for draft in page.drafts):
        return True
    return not all(_has_the_same_parts(draft, proposal.field, page, brief) for draft in page.drafts)


def _has_the_same_parts(draft: Draft, field: SnippetField, page: DraftedPage, brief: Brief) -> bool:
    """Such as the heading in a pattern, or "Order online today." for a product that may have sold out since."""
    if draft.source == DraftSource.PATTERN:
        used = placeholders(_challenger(draft, field))
        return all(page.placeholders.get(name) == cell for name, cell in brief.placeholders.items() if name in used)
    if draft.source == DraftSource.PHRASE and field == "description":
        return draft in own_descriptions(brief)
    return True


def _row(number: int, proposal: Proposal, page: DraftedPage) -> PlanRow:
    challengers = [_challenger(draft, proposal.field) for draft in page.drafts]
    return PlanRow(number, page.url, proposal.group, challengers, page.placeholders)


def _challenger(draft: Draft, field: SnippetField) -> Challenger:
    """A pattern stays one, so that it follows the page's later changes."""
    cell = draft.pattern or draft.text or NO_DESCRIPTION
    return Challenger(**{field: cell}, idea=draft.idea, source=draft.source)


def _has_the_drafted_texts(entrant: Entrant, proposal: Proposal, page: DraftedPage) -> bool:
    """Its patterns have just been filled afresh."""
    filled = [snippet[proposal.field] for snippet in entrant.snippets[1:]]
    return filled == [draft.text for draft in page.drafts]
