"""`suggest --draft`: challengers for the tests that `suggest` advises. Nothing is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from seobandit.advice.suggest import SiteAdvice
from seobandit.basics.long_work import track
from seobandit.drafting.brief import read_briefs
from seobandit.drafting.drafter import Assignment, Drafter, Losses
from seobandit.drafting.earlier_tests import EarlierTests, read_earlier_tests
from seobandit.drafting.prompts import ChatPage, chat_prompts
from seobandit.drafting.proposal import Proposal
from seobandit.drafting.writer import Writer
from seobandit.settings.model import Settings
from seobandit.store.database import open_database


@dataclass(frozen=True)
class SiteDrafts:
    advice: SiteAdvice
    proposals: list[Proposal]
    pages_without: int  # that could be tested, but got no draft
    losses: Losses
    prompts: list[str]  # for a chat assistant


def draft_sites(
    settings: Settings, sites: Sequence[SiteAdvice], writer: Writer | None, announce: Callable[[str], None]
) -> list[SiteDrafts]:
    with open_database(settings, create=False) as database, database.session() as session:
        earlier_tests = [read_earlier_tests(session, advice.site.property, advice.field) for advice in sites]
    assignments = [_assignments(advice) for advice in sites]
    allowed = [one for advice, own in zip(sites, assignments, strict=True) if advice.site.drafting for one in own]
    if writer and allowed:
        announce(writer.statement(sum(len(one.briefs) for one in allowed)))
    return [_draft_site(*each, writer) for each in zip(sites, earlier_tests, assignments, strict=True)]


def _assignments(advice: SiteAdvice) -> list[Assignment]:
    plan = advice.plan()
    queries = {page.figures.url: page.queries for test in plan for page in test.pages if not advice.obstacle(page)}
    briefs = read_briefs(queries, advice.site)
    assignments = (
        Assignment(test.group, [briefs[page.figures.url] for page in test.pages if page.figures.url in briefs])
        for test in plan
    )
    return [assignment for assignment in assignments if assignment.briefs]


def _draft_site(
    advice: SiteAdvice, earlier: EarlierTests, assignments: list[Assignment], writer: Writer | None
) -> SiteDrafts:
    live = [page.current(advice.field) for page in [*advice.pages, *advice.grouped_pages.values()]]
    drafter = Drafter(advice.site, advice.field, earlier, live, writer)
    drafted = [drafter.draft(one) for one in track(assignments, "Drafting", len(assignments))]
    proposals = [proposal for proposal in drafted if proposal.pages]
    for_chat = [
        ChatPage(one.group, brief, ideas)
        for one in assignments
        if (ideas := drafter.ideas_for_a_model(one)[: one.challengers])
        for brief in one.briefs
    ]
    without = sum(len(one.briefs) for one in assignments) - sum(len(proposal.pages) for proposal in proposals)
    return SiteDrafts(advice, proposals, without, drafter.losses, chat_prompts(advice.site, advice.field, for_chat))
