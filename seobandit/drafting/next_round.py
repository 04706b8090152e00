"""Drafts the next round of each finished test, and offers proved ideas to the pages that have had no test."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import select

from seobandit.advice.outlook import pace_of
from seobandit.advice.searches import top_queries
from seobandit.advice.suggest import AdviceRequest, advise, claim_name
from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.core.target import has_left
from seobandit.core.work import Work
from seobandit.drafting.brief import read_briefs
from seobandit.drafting.drafter import Assignment, Drafter
from seobandit.drafting.earlier_tests import proved_ideas, read_earlier_tests, rounds_up_to
from seobandit.drafting.offers import add_offer, offers_of, proposal_of
from seobandit.drafting.proposal import Proposal
from seobandit.drafting.prospects import Prospects, prospects_of
from seobandit.drafting.writer import OpenWriter, Writer
from seobandit.pages.urls import page_key
from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.settings.model import SnippetField
from seobandit.store.offers import Fate, Offer
from seobandit.store.sites import Page
from seobandit.store.tests import Ending, Member, Status, Test
from seobandit.words.notices import Kind

LOOK_AGAIN_AFTER = timedelta(weeks=4)  # by when the site may have learned more, or the page may say more
LONGEST_SETTLING = timedelta(weeks=2)  # for all of a group's pages to show what stayed
MOST_TESTS_A_RUN = 50
UNTESTED_PAGES = 20  # as `suggest --limit`

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Opening:
    """A page or a group that is free for a test."""

    group: str
    urls: list[str]
    clicks_a_day: float
    follows: Test | None = None
    only_ideas: Collection[str] | None = None


def draft_next_rounds(work: Work, field: SnippetField, open_writer: OpenWriter) -> None:
    names = _group_names(work)
    openings = [*_after_finished_tests(work, field, names), *_on_untested_pages(work, field, names)]
    if not openings:
        return
    earlier = read_earlier_tests(work.session, work.site.property, field)
    standing = offers_of(work.session, work.site.property, Fate.WAITING, Fate.REJECTED)
    used = [draft.text for offer in standing for page in proposal_of(offer).pages for draft in page.drafts]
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


def _after_finished_tests(work: Work, field: SnippetField, names: set[str]) -> list[Opening]:
    """A test that a person stopped gets no next round, and nor does one whose next round they rejected."""
    is_recent = Offer.made_at > clock.now() - LOOK_AGAIN_AFTER
    is_settled = Offer.fate.not_in([Fate.NO_DRAFT, Fate.LAPSED])
    finished = select(Test).where(
        Test.site_id == work.site.id,
        Test.tests_titles == (field == "title"),
        Test.verdict != Ending.STOPPED,
        Test.leader == Test.verdict_for,
        Test.members.any(~Member.released & (Member.status == Status.LIVE)),
        ~select(Offer).where(Offer.follows_id == Test.id, is_recent | is_settled).exists(),
    )
    openings = []
    for test in work.session.scalars(finished.order_by(Test.id.desc()).limit(MOST_TESTS_A_RUN)):
        if members := _free_members(test):
            clicks_a_day = test.figures["monthly_clicks"] / DAYS_A_MONTH * len(members) / len(test.members)
            group = _next_name(test, len(rounds_up_to(work.session, test)) + 1, names) if test.is_group else ""
            openings.append(Opening(group, [member.page.url for member in members], clicks_a_day, test))
    return openings


def _free_members(test: Test) -> Sequence[Member]:
    assert test.finished_at
    members = [member for member in test.members if not member.released and not has_left(member)]
    is_settling = any(member.status == Status.AWAITED for member in members)
    if is_settling and clock.now() < test.finished_at + LONGEST_SETTLING:
        return []
    return [member for member in members if member.status == Status.LIVE]


def _next_name(group: Test, round_number: int, names: set[str]) -> str:
    first_name = re.sub(r" round \d+( \d+)?$", "", group.name)
    return claim_name(f"{first_name} round {round_number}", names)


def _on_untested_pages(work: Work, field: SnippetField, names: set[str]) -> list[Opening]:
    proved = proved_ideas(work.session, work.site, field)
    if not proved:
        return []
    earlier = [offer for offer in offers_of(work.session, work.site.property, *Fate) if not offer.follows_id]
    of_field = [offer for offer in earlier if proposal_of(offer).field == field]
    if any(offer.fate == Fate.WAITING or offer.made_at > clock.now() - LOOK_AGAIN_AFTER for offer in of_field):
        return []
    add_offer(work, Proposal("", field, []))  # so that a look which finds no page counts too

    taken = dict.fromkeys(work.session.scalars(select(Page.key).join(Member)), "")
    spoken_for = [offer for offer in earlier if offer.fate in (Fate.WAITING, Fate.REJECTED)]
    taken |= {page_key(page.url): "" for offer in spoken_for for page in proposal_of(offer).pages}
    request = AdviceRequest(None, UNTESTED_PAGES, with_members=True, field=field)
    pace = pace_of(work.settings, work.site_settings, work.site, field)
    advice = advise(work.settings, work.site_settings, work.settings.sites, request, pace, taken, names)
    openings = []
    for test in advice.plan():
        pages = [page.figures for page in test.pages if not advice.obstacle(page)]
        clicks_a_day = sum(page.clicks_a_day for page in pages)
        if clicks_a_day:
            openings.append(Opening(test.group, [page.url for page in pages], clicks_a_day, only_ideas=proved))
    return openings


def _group_names(work: Work) -> set[str]:
    """Those of every site's tests and waiting offers."""
    waiting = work.session.scalars(select(Offer).where(Offer.fate == Fate.WAITING))
    return {*work.session.scalars(select(Test.name).where(Test.is_group)), *(proposal_of(one).group for one in waiting)}
