"""The pages and groups that are free for a next round, or for an idea that the site has proved."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from seobandit.advice.outlook import forecaster_for
from seobandit.advice.suggest import AdviceRequest, advise, claim_name
from seobandit.basics import clock
from seobandit.core.target import has_left
from seobandit.core.work import Work
from seobandit.drafting.earlier_tests import proved_ideas, rounds_up_to
from seobandit.drafting.offers import add_offer, offers_of, proposal_of
from seobandit.drafting.proposal import Proposal
from seobandit.pages.urls import page_key
from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.settings.model import SnippetField
from seobandit.store.offers import Fate, Offer
from seobandit.store.sites import Page
from seobandit.store.tests import Ending, Member, Status, Test

LOOK_AGAIN_AFTER = timedelta(weeks=4)  # by when the site may have learned more, or the page may say more
LONGEST_SETTLING = timedelta(weeks=2)  # for all of a group's pages to show what stayed
MOST_TESTS_A_RUN = 50
UNTESTED_PAGES = 20  # as `suggest --limit`


@dataclass(frozen=True)
class Opening:
    """A page or a group that is free for a test."""

    group: str
    urls: list[str]
    clicks_a_day: float
    follows: Test | None = None
    only_ideas: Collection[str] | None = None


def find_openings(work: Work, field: SnippetField) -> list[Opening]:
    names = _group_names(work)
    return [*_after_finished_tests(work, field, names), *_on_untested_pages(work, field, names)]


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
    some_are_waiting = any(offer.fate == Fate.WAITING for offer in of_field)
    looked_lately = any(offer.made_at > clock.now() - LOOK_AGAIN_AFTER for offer in of_field)
    if some_are_waiting or looked_lately:
        return []
    add_offer(work, Proposal("", field, []))  # so that a look which finds no page counts too

    taken = dict.fromkeys(work.session.scalars(select(Page.key).join(Member)), "")
    spoken_for = [offer for offer in earlier if offer.fate in (Fate.WAITING, Fate.REJECTED)]
    taken |= {page_key(page.url): "" for offer in spoken_for for page in proposal_of(offer).pages}
    request = AdviceRequest(None, UNTESTED_PAGES, with_grouped_pages=True, field=field)
    forecaster = forecaster_for(work.settings, work.site_settings, work.site, field)
    advice = advise(work.settings, work.site_settings, work.settings.sites, request, forecaster, taken, names)
    openings = []
    for test in advice.plan():
        pages = [page.figures for page in test.pages if not advice.obstacle(page)]
        clicks_a_day = sum(page.clicks_a_day for page in pages)
        if clicks_a_day:
            openings.append(Opening(test.group, [page.url for page in pages], clicks_a_day, only_ideas=proved))
    return openings


def _group_names(work: Work) -> set[str]:
    """Those of every site's tests and waiting offers."""
    offered = select(Offer.proposal["group"].as_string()).where(Offer.fate == Fate.WAITING)
    return set(work.session.scalars(offered.union(select(Test.name).where(Test.is_group))))
