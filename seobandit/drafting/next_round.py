"""Drafts the next round of each finished test, and offers proved ideas to the pages that have had no test."""

import logging
from dataclasses import replace

from seobandit.advice.searches import top_queries
from seobandit.basics.errors import UserError
from seobandit.core.work import Work
from seobandit.drafting.brief import read_briefs
from seobandit.drafting.drafter import Assignment, Drafter
from seobandit.drafting.earlier_tests import read_earlier_tests
from seobandit.drafting.offers import add_offer, offers_of, proposal_of
from seobandit.drafting.openings import Opening
from seobandit.drafting.proposal import Proposal
from seobandit.drafting.prospects import Prospects, prospects_of
from seobandit.drafting.writer import OpenWriter, Writer
from seobandit.settings.model import SnippetField
from seobandit.store.offers import Fate
from seobandit.words.notices import Kind

log = logging.getLogger(__name__)


def draft_next_rounds(work: Work, field: SnippetField, openings: list[Opening], open_writer: OpenWriter) -> None:
    earlier = read_earlier_tests(work.session, work.site.property, field)
    offered = offers_of(work.session, work.site.property, Fate.WAITING, Fate.REJECTED)
    used = [draft.text for offer in offered for page in proposal_of(offer).pages for draft in page.drafts]
    drafter = Drafter(work.site_settings, field, earlier, used, _writer(work, open_writer))

    prospects = [prospects_of(work, field, opening.follows, opening.clicks_a_day) for opening in openings]
    ideas = [_gainful_ideas(drafter, *pair) for pair in zip(openings, prospects, strict=True)]
    urls = [url for opening, own in zip(openings, ideas, strict=True) if own for url in opening.urls]
    queries = top_queries(work.connections.console, work.site_settings, urls) if urls else {}
    briefs = read_briefs({url: queries.get(url, []) for url in urls}, work.site_settings)
    if drafter.writer and briefs:
        log.info("%s", drafter.writer.statement(len(briefs)))

    for opening, own_prospects, own_ideas in zip(openings, prospects, ideas, strict=True):
        assignment = Assignment(opening.group, [briefs[url] for url in opening.urls if url in briefs], own_ideas)
        proposal = _draft(drafter, assignment)
        would_lose = bool(proposal.pages) and not own_prospects.would_gain(proposal.ideas)
        if would_lose or not own_ideas:
            proposal = replace(proposal, pages=[], is_worth_testing=False)
        add_offer(work, proposal, opening.follows, opening.clicks_a_day)
    for cause in drafter.losses.failures:
        work.tell(Kind.NO_MODEL, {"cause": cause})


def _writer(work: Work, open_writer: OpenWriter) -> Writer | None:
    try:
        return open_writer() if work.site_settings.drafting else None
    except UserError as error:  # such as a missing key
        work.tell(Kind.NO_MODEL, {"cause": str(error)})
        return None


def _gainful_ideas(drafter: Drafter, opening: Opening, prospects: Prospects) -> set[str]:
    names = {idea.name for idea in drafter.ideas} - drafter.earlier.ideas_tried_on(opening.urls)
    if opening.only_ideas is not None:
        names &= set(opening.only_ideas)
    return {name for name in names if prospects.would_gain([name])}


def _draft(drafter: Drafter, assignment: Assignment) -> Proposal:
    """A site that has asked for automatic rounds gets drafts that can start by themselves, while there are any."""
    if not assignment.briefs:
        return Proposal(assignment.group, drafter.field, [])
    if drafter.site.next_round == "auto" and drafter.field == "description":
        proposal = drafter.draft(replace(assignment, unattended=True))
        if proposal.pages:
            return proposal
    return drafter.draft(assignment)
