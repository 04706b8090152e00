"""`add`: checks every row of a plan, and then starts the tests, a site at a time."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil

from seobandit.advice.risky_titles import title_risks
from seobandit.advice.traffic import MOST_HISTORIES, PageTraffic
from seobandit.advice.warnings import snippet_warnings
from seobandit.basics.errors import ServiceError, UserError
from seobandit.core.entrants import (
    AddedTest,
    Entrant,
    check_against_tests,
    check_on_site,
    holders_near,
    pending,
    read_rows,
)
from seobandit.core.start import NO_FORECASTS, start_tests, traffic_for
from seobandit.core.work import Connections, Work
from seobandit.pages.live import Healthy
from seobandit.pages.testable import fetch_to_test
from seobandit.pages.urls import addresses_of_path, is_a_path
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.refusals import Denied
from seobandit.settings.model import Settings, SiteSettings
from seobandit.sheets.plan import PlanRow, PlanSheet
from seobandit.store.database import Database, open_database
from seobandit.store.queries import site_for
from seobandit.store.tests import Member

log = logging.getLogger(__name__)


@dataclass
class Added:
    tests: list[AddedTest] = field(default_factory=list)
    known: int = 0  # rows that were added before
    skipped: list[str] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)  # by URL
    failures: list[str] = field(default_factory=list)  # one for each site that could not start, after another had


@dataclass(frozen=True)
class _SiteBatch:
    """One site's rows."""

    entrants: list[Entrant]
    connections: Connections
    traffic: dict[str, PageTraffic] | None  # None if Google does not answer

    @property
    def console(self) -> SearchConsole | None:
        return None if self.traffic is None else self.connections.console

    @property
    def site(self) -> SiteSettings:
        return self.connections.site


def add_tests(
    settings: Settings,
    plan: PlanSheet,
    *,
    site: str | None,
    from_file: bool,
    skip_bad_rows: bool,
    dry_run: bool,
    allow_risky_titles: bool = False,
) -> Added:
    sites = settings.sites_named(site)
    entrants = read_rows(_with_full_addresses(plan.rows, sites), sites)
    with open_database(settings, create=False) as database, database.session() as session:
        held = holders_near(session, pending(entrants))
        check_against_tests(entrants, held, may_be_known=from_file)
        batches = _by_site(settings, pending(entrants), held)
        for batch in batches:
            if not allow_risky_titles:
                _refuse_risky_titles(batch)
            check_on_site(session, pending(batch.entrants), batch.connections, held)

    added = Added(known=sum(entrant.known for entrant in entrants), skipped=_bad_rows(plan, entrants, from_file))
    if added.skipped and not from_file:
        raise UserError(added.skipped[0])
    if added.skipped and not skip_bad_rows:
        advice = "Nothing was added. Correct these rows, or leave them out with --skip-bad-rows."
        raise UserError("\n".join([advice, *added.skipped]))
    if ready := [replace(batch, entrants=pending(batch.entrants)) for batch in batches if pending(batch.entrants)]:
        with open_database(settings, create=not dry_run) as database:
            _start_each(database, ready, dry_run, added)
    return added


def _with_full_addresses(rows: Sequence[PlanRow], sites: Sequence[SiteSettings]) -> list[PlanRow]:
    """A path does not say whether the site uses www or a final slash, so each spelling is tried in turn."""
    if len(sites) != 1:
        return list(rows)
    untried = {row.url: addresses_of_path(row.url, sites[0].property) for row in rows if is_a_path(row.url)}
    found = {path: spellings[0] for path, spellings in untried.items()}
    while untried:
        trying = {path: spellings.pop(0) for path, spellings in untried.items()}
        pages = fetch_to_test(list(trying.values()), sites[0])
        working = {path: url for path, url in trying.items() if isinstance(pages[url], Healthy)}
        found |= working
        untried = {path: spellings for path, spellings in untried.items() if spellings and path not in working}
    return [replace(row, url=found.get(row.url, row.url)) for row in rows]


def _by_site(settings: Settings, entrants: list[Entrant], held: dict[str, Member]) -> list[_SiteBatch]:
    sites = {site.property: site for site in settings.sites}
    by_property = defaultdict(list)
    for entrant in entrants:
        by_property[entrant.site].append(entrant)
    batches = []
    for site_property, own in by_property.items():
        connections = Connections(settings, sites[site_property])
        histories = ceil(MOST_HISTORIES * len(own) / len(entrants))  # the site's share
        try:
            traffic = traffic_for(connections, own, held, histories)
        except Denied as error:
            raise UserError(str(error)) from error
        except ServiceError as error:
            log.warning("%s %s", error, NO_FORECASTS)
            traffic = None
        batches.append(_SiteBatch(own, connections, traffic))
    return batches


def _refuse_risky_titles(batch: _SiteBatch) -> None:
    urls = [entrant.url for entrant in batch.entrants if entrant.tests_title]
    risks = title_risks(urls, batch.site, batch.console) if urls else {}
    for entrant in batch.entrants:
        if risk := risks.get(entrant.url):
            entrant.problem = f"The page {risk}. A worse title could cost it a lot. To test it anyway, add --insist."


def _bad_rows(plan: PlanSheet, entrants: list[Entrant], from_file: bool) -> list[str]:
    bad = [
        (entrant.row.number, f"{entrant.url or entrant.row.url}: {entrant.problem}")
        for entrant in entrants
        if entrant.problem
    ]
    return [f"Row {number}: {cause}" if from_file else cause for number, cause in sorted(plan.problems + bad)]


def _start_each(database: Database, batches: list[_SiteBatch], dry_run: bool, added: Added) -> None:
    for batch in batches:
        try:
            added.tests += _start(database, batch, dry_run)
        except UserError as error:
            if not added.tests:
                raise
            # The earlier sites' texts will be published, so the user must still be shown them.
            added.failures.append(f"Nothing was added for {batch.site.property}. {error}")
        else:
            snippets = {entrant.url: entrant.snippets for entrant in batch.entrants}
            added.warnings |= snippet_warnings(snippets, batch.site, batch.console)


def _start(database: Database, batch: _SiteBatch, dry_run: bool) -> list[AddedTest]:
    with database.lock(batch.site.property), database.session(dry_run) as session:
        held = holders_near(session, batch.entrants)
        check_against_tests(batch.entrants, held, may_be_known=False)
        if any(entrant.problem for entrant in batch.entrants):
            raise UserError("Another command changed these pages' tests just now. Try again.")
        work = Work(session, batch.connections, site_for(session, batch.site.property), [], dry_run)
        return start_tests(work, batch.entrants, held, batch.traffic)
