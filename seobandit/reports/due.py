"""Who is owed an email, and what it must tell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store.journal import Notice
from seobandit.store.outbox import Audience, LastDigest
from seobandit.store.queries import open_notices
from seobandit.store.sites import Site
from seobandit.store.tests import Ending, State, Test
from seobandit.words.notices import Level

INTERVALS = {"daily": relativedelta(days=1), "weekly": relativedelta(weeks=1), "monthly": relativedelta(months=1)}
REMINDER_DAYS = {Level.FAILURE: 7, Level.TODO: 14}
CANNOT_WAIT = (Level.TODO, Level.FAILURE, Level.VERDICT, Level.ALERT)
RECENT = timedelta(31)  # tests that finished longer ago are left to `seobandit report`


@dataclass(frozen=True)
class Days:
    first: date
    last: date


@dataclass(frozen=True)
class Letter:
    """An email that is due, before it is worded."""

    audience: Audience
    recipients: list[str]
    sites: list[Site]
    is_digest: bool  # or else it holds only what cannot wait
    notices: Sequence[Notice]  # all that are open
    told: list[Notice]  # those of them to tell in full
    verdict_ids: list[int]  # of the tests whose verdict is new
    days: Days | None = None  # for clients, the period


def stored_sites(session: Session, sites: Sequence[SiteSettings]) -> list[Site]:
    known = {site.property: site for site in session.scalars(select(Site))}
    return [known[site.property] for site in sites if site.property in known]


def local_day(moment: datetime, settings: Settings) -> date:
    return moment.astimezone(settings.schedule.timezone).date()


def letters_due(session: Session, settings: Settings, sites: list[Site], at_once: bool = False) -> Iterator[Letter]:
    """`at_once` is the team's digest alone, whenever the last one went."""
    states = session.execute(select(Test.site_id, Test.state).where(Test.state != State.FINISHED).distinct()).all()
    timetable = _Timetable(
        settings,
        last={(row.audience, row.site_id): row for row in session.scalars(select(LastDigest))},
        under_way={site_id for site_id, _ in states},
        running={site_id for site_id, state in states if state == State.RUNNING},
    )
    teams: dict[frozenset[str], list[Site]] = defaultdict(list)
    for site in sites:
        teams[frozenset(settings.team_of(settings.site(site.property)))].append(site)
    letters = [_to_the_team(session, timetable, theirs, at_once) for theirs in teams.values()]
    if not at_once:
        letters += [_to_clients(session, timetable, site) for site in sites]
    return filter(None, letters)


@dataclass(frozen=True)
class _Timetable:
    settings: Settings
    last: dict[tuple[Audience, int], LastDigest]
    under_way: set[int]  # with the next, the ids of the sites that have such tests
    running: set[int]

    @property
    def today(self) -> date:
        return local_day(clock.now(), self.settings)

    def digest_is_due(self, audience: Audience, site: Site, frequency: str) -> bool:
        last = self.last.get((audience, site.id))
        return not last or local_day(last.composed_at, self.settings) + INTERVALS[frequency] <= self.today

    def is_worth_telling(self, notice: Notice) -> bool:
        if not notice.told_at:
            return True
        wait = REMINDER_DAYS.get(notice.level)
        return wait is not None and (self.today - local_day(notice.told_at, self.settings)).days >= wait


def _to_the_team(session: Session, timetable: _Timetable, sites: list[Site], at_once: bool) -> Letter | None:
    settings = timetable.settings
    frequency = settings.email.frequency if settings.email else "weekly"
    notices = open_notices(session, [site.id for site in sites])
    told = list(filter(timetable.is_worth_telling, notices))
    with_news = timetable.running | {notice.site_id for notice in told}  # paused tests have little to say
    is_digest = at_once or any(
        timetable.digest_is_due(Audience.TEAM, site, frequency if site.id in with_news else "weekly")
        for site in sites
        if site.id in with_news or site.id in timetable.under_way
    )
    if not is_digest:
        told = [notice for notice in told if not notice.told_at and notice.level in CANNOT_WAIT]
    if not (is_digest or told):
        return None
    verdict_ids = [notice.test_id for notice in told if notice.level == Level.VERDICT and notice.test_id]
    recipients = settings.team_of(settings.site(sites[0].property))
    return Letter(Audience.TEAM, recipients, sites, is_digest, notices, told, verdict_ids)


def _to_clients(session: Session, timetable: _Timetable, site: Site) -> Letter | None:
    own = timetable.settings.site(site.property)
    if not (own.clients and timetable.digest_is_due(Audience.CLIENTS, site, own.client_frequency)):
        return None
    last = timetable.last.get((Audience.CLIENTS, site.id))
    since = last.composed_at if last else clock.now() - RECENT
    verdict_ids = _with_a_verdict(session, site, Test.finished_at > since)
    if not (verdict_ids or site.id in timetable.under_way):
        return None
    days = _days_not_yet_counted(session, site, last.counted_to if last else None)
    return Letter(Audience.CLIENTS, own.clients, [site], True, open_notices(session, [site.id]), [], verdict_ids, days)


def letter_on_period(session: Session, settings: Settings, site: Site, days: Days) -> Letter:
    """For clients, on request. It does not move their regular email."""
    during = Test.finished_at.between(clock.start_of(days.first), clock.start_of(days.last + timedelta(1)))
    verdict_ids = _with_a_verdict(session, site, during)
    clients, notices = settings.site(site.property).clients, open_notices(session, [site.id])
    return Letter(Audience.CLIENTS, clients, [site], False, notices, [], verdict_ids, days)


def _days_not_yet_counted(session: Session, site: Site, counted_to: date | None) -> Days:
    """Each email's period starts where the last one's ended, so that their figures add up."""
    last = site.final_day or clock.today()
    if counted_to:
        return Days(counted_to + timedelta(1), last)
    began = session.scalar(select(func.min(Test.started_at)).where(Test.site_id == site.id))
    return Days(clock.pacific_day(began or clock.now()), last)


def _with_a_verdict(session: Session, site: Site, when: ColumnElement[bool]) -> list[int]:
    return list(session.scalars(select(Test.id).where(Test.site_id == site.id, when, Test.verdict != Ending.STOPPED)))
