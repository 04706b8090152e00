"""Which pages and groups are worth testing. Nothing is changed or stored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from seobandit.advice.brand import brand_words
from seobandit.advice.candidates import Candidate, look_at
from seobandit.advice.groups import Group, group_of, propose_groups
from seobandit.advice.outlook import Forecaster, forecaster_for
from seobandit.advice.ranking import PageFigures, Ranking, rank_pages
from seobandit.advice.risky_titles import title_risk
from seobandit.advice.traffic import MOST_HISTORIES, read_noise
from seobandit.basics.errors import ServiceError, UserError
from seobandit.pages.urls import clean_url, in_property, page_key, property_url, site_of
from seobandit.search_console.client import SearchConsole
from seobandit.settings.model import Settings, SiteSettings, SnippetField
from seobandit.store.database import open_database
from seobandit.store.history import Instruction, Order
from seobandit.store.sites import Page, Site
from seobandit.store.tests import Member, State, Test

FEWEST_GROUPS = 5  # that are shown, if there are as many
PAGES_A_GROUP = 4  # beyond that, one more is shown for this many pages of the limit

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PlannedTest:
    group: str  # "" for a page alone
    pages: list[Candidate]
    smallest_lift: float


@dataclass(frozen=True)
class SiteAdvice:
    site: SiteSettings
    field: SnippetField
    brand: list[str]
    ranking: Ranking
    pages: list[Candidate]
    groups: list[Group]
    grouped_pages: dict[str, Candidate]  # the groups' pages by key, where they were looked at
    under_test: dict[str, str]  # of the site's pages, each one's test by page key
    title_risks: dict[str, str]  # by page key, why a test of its title needs the user to insist

    @cached_property
    def group_by_page(self) -> dict[str, Group]:
        return {page.key: group for group in self.groups for page in group.pages}

    def plan(self) -> list[PlannedTest]:
        """The tests that a sheet would start. `add` takes a page once, so one that is in a group is there alone."""
        groups = self.groups if self.grouped_pages else []
        grouped = self.group_by_page if groups else {}
        alone = [PlannedTest("", [one], one.smallest_lift) for one in self.pages if one.figures.key not in grouped]
        together = [
            PlannedTest(group.name, [self.grouped_pages[page.key] for page in group.pages], group.smallest_lift)
            for group in groups
        ]
        return alone + together

    def obstacle(self, candidate: Candidate) -> str:
        """Why a test of the page cannot start, or "" if it can."""
        if candidate.figures.key in self.under_test:
            return "The page is under test already."
        if risk := self.title_risks.get(candidate.figures.key):
            return f"A new title is risky: the page {risk}."
        return candidate.obstacle


@dataclass
class Advice:
    sites: list[SiteAdvice]
    failures: list[str]


@dataclass(frozen=True)
class AdviceRequest:
    url: str | None  # one page, in place of the ranking
    limit: int
    with_grouped_pages: bool  # look at each page of the groups too
    field: SnippetField = "description"


def sites_for(settings: Settings, site: str | None, request: AdviceRequest) -> list[SiteSettings]:
    sites = settings.sites_named(site)
    return sites if request.url is None else [site_of(clean_url(request.url), sites)]


def suggest(settings: Settings, site: str | None, request: AdviceRequest) -> Advice:
    sites = sites_for(settings, site, request)
    if request.url is not None:
        request = replace(request, url=clean_url(request.url))
    with open_database(settings, create=False) as database, database.session() as session:
        held = _tests_by_page_key(session)
        names = set(session.scalars(select(Test.name).where(Test.is_group)))
        stored = {known.property: known for known in session.scalars(select(Site))}
    advice = Advice([], [])
    for chosen in sites:
        forecaster = forecaster_for(settings, chosen, stored.get(chosen.property, Site()), request.field)
        try:
            advice.sites.append(advise(settings, chosen, sites, request, forecaster, held, names))
        except (ServiceError, UserError) as error:
            if len(sites) == 1:
                raise
            advice.failures.append(f"{chosen.property}: {error}")
    return advice


def _tests_by_page_key(session: Session) -> dict[str, str]:
    """The name of the test that each page is in now."""
    has_left = select(Order).where(Order.member_id == Member.id, Order.instruction == Instruction.LEAVE).exists()
    names = select(Page.key, Test.name).select_from(Member).join(Page).join(Test, Member.test)
    return dict(session.execute(names.where(Test.state != State.FINISHED, ~has_left)).all())


def advise(
    settings: Settings,
    site: SiteSettings,
    all_sites: Sequence[SiteSettings],
    request: AdviceRequest,
    forecaster: Forecaster,
    held: dict[str, str],
    names: set[str],
) -> SiteAdvice:
    """`held` has the keys of the pages to leave out, and `names` the names that groups have already."""
    log.info("Reading Search Console for %s", site.property)
    console = SearchConsole(settings.credentials_for(site), settings.google.api_endpoint)
    ranking = rank_pages(console, site)
    risks = _title_risks(ranking.pages, site, request.field)
    free = [page for page in ranking.pages if page.key not in held and page.key not in risks]
    if inner_sites := _sites_within(site, all_sites):
        free = [page for page in free if _belongs(page.url, site, inner_sites)]
    groups = propose_groups(free, forecaster)
    if request.url:
        key = page_key(request.url)
        listed = [next((page for page in ranking.pages if page.key == key), PageFigures(request.url, key))]
        groups = [group for group in groups if listed[0] in group.pages]
        risks = _title_risks(listed, site, request.field)
    else:
        listed, groups = free[: request.limit], groups[: max(FEWEST_GROUPS, request.limit // PAGES_A_GROUP)]
    groups = [replace(group, name=claim_name(group.name, names)) for group in groups]

    grouped_pages = [page for group in groups for page in group.pages] if request.with_grouped_pages else []
    noise = read_noise(console, site.property, [page.url for page in listed[:MOST_HISTORIES]], ranking.last)
    seen = look_at(console, site, list(dict.fromkeys(listed + grouped_pages)), noise, forecaster, request.field)
    refused = {key for key, candidate in seen.items() if candidate.obstacle}
    remaining = [
        group_of(one.name, [page for page in one.pages if page.key not in refused], forecaster) for one in groups
    ]
    return SiteAdvice(
        site=site,
        field=request.field,
        brand=brand_words(site),
        ranking=ranking,
        pages=[seen[page.key] for page in listed],
        groups=[group for group in remaining if group],
        grouped_pages={page.key: seen[page.key] for page in grouped_pages},
        under_test={page.key: held[page.key] for page in [*ranking.pages, *listed] if page.key in held},
        title_risks=risks,
    )


def _title_risks(pages: Sequence[PageFigures], site: SiteSettings, field: SnippetField) -> dict[str, str]:
    if field != "title":
        return {}
    return {page.key: risk for page in pages if (risk := title_risk(page, site))}


def _sites_within(site: SiteSettings, sites: Sequence[SiteSettings]) -> list[SiteSettings]:
    return [other for other in sites if other is not site and in_property(property_url(other.property), site.property)]


def _belongs(url: str, site: SiteSettings, inner_sites: list[SiteSettings]) -> bool:
    """A page in two of the settings' properties is tested in the narrower."""
    holding = [other for other in inner_sites if in_property(url, other.property)]
    return not holding or site_of(url, [site, *holding]) is site


def claim_name(pattern: str, names: set[str]) -> str:
    """A name that no group has, since `add` would join the pages to that one."""
    name, number = pattern, 1
    while name in names:
        number += 1
        name = f"{pattern} {number}"
    names.add(name)
    return name
