"""One daily cycle over every site."""

import logging
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import select

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError, in_words
from seobandit.basics.labels import LABELS, ORIGINAL, called
from seobandit.core.collect import collect
from seobandit.core.learn import learn
from seobandit.core.notices import update_notices
from seobandit.core.observe import observe
from seobandit.core.settle import review, settle
from seobandit.core.stock import take_stock
from seobandit.core.work import Connections, Work
from seobandit.daily.alarm import alarm_on_failure, send_alarm
from seobandit.daily.crawls import check_crawls
from seobandit.daily.decisions import apply_decisions
from seobandit.daily.freeze import apply_freezes
from seobandit.daily.heartbeat import beat
from seobandit.daily.platform import exclude_days_not_served, notice_pasted_winners
from seobandit.daily.rounds import offer_rounds, writer_opener
from seobandit.daily.wrong_clock import refuse_a_clock_ahead, undo_a_clock_ahead
from seobandit.reports.delivery import deliver
from seobandit.search_console.updates import refresh_updates
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store.database import Database, open_database
from seobandit.store.history import Outcome
from seobandit.store.journal import Notice, Run
from seobandit.store.queries import site_for, tests_at_work, unlisted_sites
from seobandit.store.tests import Member, Test
from seobandit.words.notices import Kind, Level
lazy from seobandit.drafting.writer import OpenWriter

log = logging.getLogger(__name__)


@dataclass
class RunSummary:
    tests: int = 0
    changes: list[str] = field(default_factory=list)
    pastes: list[str] = field(default_factory=list)
    verdicts: list[str] = field(default_factory=list)
    rounds: list[str] = field(default_factory=list)  # the tests that started by themselves
    failures: list[str] = field(default_factory=list)


def run_sites(settings: Settings, site: str | None = None, dry_run: bool = False) -> RunSummary:
    succeeded = False
    try:
        sites = settings.sites_named(site)
        with nullcontext() if dry_run else alarm_on_failure(settings):
            summary = _run(settings, sites, dry_run)
        succeeded = not summary.failures
        return summary
    finally:
        if settings.heartbeat and not dry_run:
            beat(settings.heartbeat, succeeded)


def _run(settings: Settings, sites: list[SiteSettings], dry_run: bool) -> RunSummary:
    started, summary = clock.now(), RunSummary()
    _refuse_if_no_site_can_work(settings, sites)
    with open_database(settings, create=not dry_run) as database:
        undo_a_clock_ahead(database, started, dry_run)
        busy, open_writer = [], writer_opener(settings, sites)
        for site in sites:
            with database.try_lock(site.property) as free:
                if free:
                    _run_site(database, Connections(settings, site), started, dry_run, summary, open_writer)
                else:
                    busy.append(site)
        for site in busy:
            with database.lock(site.property):
                _run_site(database, Connections(settings, site), started, dry_run, summary, open_writer)

        if not dry_run:
            refresh_updates(settings)
        with database.lock("mail"), database.session(dry_run) as session:
            unlisted = unlisted_sites(session, [site.property for site in settings.sites])
            summary.failures += unlisted
            if unlisted and not dry_run:
                send_alarm(settings, "\n".join(unlisted))
            record = Run(started_at=started, succeeded=not summary.failures)
            try:
                deliver(session, settings, sites, dry_run)
            except Exception as error:  # the sites' work is done, and the run is still recorded
                log.debug("The email failed.", exc_info=True)
                session.rollback()
                record.email_failure = in_words(error)
                summary.failures.append(record.email_failure)
            record.finished_at = clock.now()
            session.add(record)
            session.commit()
    return summary


def _refuse_if_no_site_can_work(settings: Settings, sites: list[SiteSettings]) -> None:
    """Wrong settings stop the run before it changes anything, unless that would hold up another site."""
    errors = []
    for site in sites:
        connections = Connections(settings, site)
        try:
            _ = connections.console, connections.publisher
        except UserError as error:
            errors.append(error)
        else:
            return
    raise errors[0]


def _run_site(
    database: Database,
    connections: Connections,
    started: datetime,
    dry_run: bool,
    summary: RunSummary,
    open_writer: OpenWriter,
) -> None:
    with database.session(dry_run) as session:
        site = site_for(session, connections.site.property)
        session.commit()
        if site.ran_at and started < site.ran_at <= clock.now():
            return  # another run got there first
        work = Work(session, connections, site, tests_at_work(session, site, clock.now()), dry_run)
        try:
            notices = _steps(work, summary)
            summary.rounds += offer_rounds(work, open_writer)
        except Exception as error:  # one site must not stop the others
            _fail(work, error)
            work.tests = []
            notices = update_notices(work, whole_site=True)
        summary.failures += [f"{n.url or site.property}: {n.message}" for n in notices if n.level == Level.FAILURE]


def _fail(work: Work, error: Exception) -> None:
    log.debug("The run failed for %s.", work.site_settings.property, exc_info=True)
    work.session.rollback()
    work.problems[Kind.SITE] = {"cause": in_words(error)}


def _steps(work: Work, summary: RunSummary) -> list[Notice]:
    session, under_way = work.session, work.unfinished
    try:
        collect(work)
    except (ServiceError, UserError) as error:
        if under_way:
            work.problems[Kind.GOOGLE] = {"cause": str(error)}
        else:
            log.warning("%s The winners' worth stays at their last known traffic.", error)
    session.commit()
    if under_way:
        refuse_a_clock_ahead(work.site)
    _check_publisher(work)
    members = work.due
    observe(work, members)
    apply_freezes(work)
    review(work, members)
    notice_pasted_winners(work, members)
    session.commit()
    if under_way:
        try:
            exclude_days_not_served(work)
            check_crawls(work)
            session.commit()
            apply_decisions(work, *learn(work))
            session.commit()
        except Exception as error:  # originals that are due back must still go back
            _fail(work, error)
    changed = settle(work, members, reviewed=True)
    take_stock(work)
    work.site.ran_at = clock.now()
    _summarise(summary, under_way, changed)
    return update_notices(work, whole_site=True)


def _summarise(summary: RunSummary, under_way: list[Test], changed: list[Member]) -> None:
    summary.tests += len(under_way)
    for member in changed:
        write = member.writes[-1]
        change = f"{member.page.url}: {LABELS[write.text.variant]}: {write.text.snippet.only(member.fields)}"
        if write.outcome == Outcome.ASKED:
            summary.pastes.append(change)
        elif write.outcome in (Outcome.DONE, None):  # a dry run gets no answer
            summary.changes.append(change)
    summary.verdicts += [
        f"{test.name}: {test.verdict}; {called(test.leader)} stays." for test in under_way if test.verdict
    ]


def _check_publisher(work: Work) -> None:
    """A plugin that was switched off takes every winner with it, and winners are looked at only weekly."""
    publisher = work.site_settings.publisher.kind
    of_the_site = select(Member.id).join(Test).where(Test.site_id == work.site.id, ~Member.released)
    published = of_the_site.where(Member.publisher == publisher, ~Member.is_permanent)
    if work.session.scalar(published.where(Member.target != ORIGINAL).limit(1)):
        try:
            work.connections.publisher.check()
        except (ServiceError, UserError) as error:
            work.problems[Kind.PUBLISHER] = {"cause": str(error)}
