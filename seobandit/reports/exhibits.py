"""The charts and the table of periods that stand under a test in the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.core.moves import moves_between
from seobandit.reports import charts
from seobandit.reports.charts import Chart, Mark
from seobandit.reports.credited_days import DaysOfATest, PeriodTotals, VariantTotals, histories
from seobandit.reports.standing import Standing
from seobandit.search_console.events import EventKind, GoogleEvent
from seobandit.search_console.updates import events_between
from seobandit.settings.model import Settings
from seobandit.store.journal import Note
from seobandit.store.sites import TitleChange
from seobandit.store.tests import Snapshot, Test
from seobandit.words.language import ENGLISH, N_, _, spoken, translate

GROUP_PERIODS = 100  # shown for a group; `export` has them all
LONG_FAULT = timedelta(31)
EVENT_KINDS = {
    EventKind.CORE_UPDATE: N_("Google core update"),
    EventKind.SPAM_UPDATE: N_("Google spam update"),
    EventKind.OTHER_UPDATE: N_("Google update"),
    EventKind.OUTAGE: N_("A fault in Google Search"),
    EventKind.DATA_FAULT: N_("Search Console counted differently"),
}


@dataclass(frozen=True)
class Exhibits:
    daily_ctr: Chart | None
    chances: Chart | None
    posteriors: Chart | None
    marks: list[Mark]
    totals: list[VariantTotals]
    periods: list[PeriodTotals]
    more_periods: bool


def gather_exhibits(session: Session, settings: Settings, standings: Sequence[Standing]) -> dict[int, Exhibits]:
    since = min((clock.pacific_day(test.started_at) for test in standings if test.started_at), default=clock.today())
    since -= timedelta(charts.DAYS_SHOWN_BEFORE)
    at_google = [mark for event in events_between(settings, since, clock.today()) for mark in event_marks(event)]
    notes = cache(lambda site_id: session.scalars(select(Note).where(Note.site_id == site_id)).all())
    moves = cache(lambda site_id: moves_between(session, settings, site_id, since, clock.today()))
    by_id, evidence = {standing.id: standing for standing in standings}, {}
    for history in histories(session, settings, standings):
        test = history.test
        marks = [_noted(note, test) for note in notes(test.site_id) if note.test_id in (None, test.id)]
        marks += [Mark(move.first_day, move.first_day, move.heading) for move in moves(test.site_id)]
        marks += at_google + _title_changes(session, history)
        evidence[test.id] = _exhibits(session, by_id[test.id], history, marks)
    return evidence


def _exhibits(session: Session, test: Standing, history: DaysOfATest, marks: list[Mark]) -> Exhibits:
    span = charts.span_of(history)
    marks = sorted((mark for mark in marks if span and span.holds(mark)), key=lambda mark: mark.first_day)
    since_start = Snapshot.test_id == test.id, Snapshot.day >= history.day(history.start)
    snapshots = session.scalars(select(Snapshot).where(*since_start).order_by(Snapshot.day)).all()
    counted = (totals for totals in history.periods() if totals.days)
    periods = list(islice(counted, GROUP_PERIODS + 1 if test.is_group else None))
    more = test.is_group and len(periods) > GROUP_PERIODS
    return Exhibits(
        daily_ctr=charts.daily_ctr(history, span, marks, of_clicks=test.tests_titles) if span else None,
        chances=charts.chances(test, snapshots, marks) if snapshots and test.measured else None,
        posteriors=charts.posteriors(test) if test.measured and not test.tests_titles else None,
        marks=marks,
        totals=list(history.variant_totals()),
        periods=periods[:-1] if more else periods,
        more_periods=more,
    )


def event_marks(event: GoogleEvent) -> Iterator[Mark]:
    text = translate(EVENT_KINDS[event.kind])
    if spoken() == ENGLISH:  # as its name is
        text = f"{'Search Console' if event.kind == EventKind.DATA_FAULT else 'Google'}: {event.name}"
    if event.kind == EventKind.DATA_FAULT and event.last_day - event.first_day > LONG_FAULT:  # only its ends show
        yield Mark(event.first_day, event.first_day, _("%(event)s, from this day on", event=text))
        yield Mark(event.last_day, event.last_day, _("%(event)s, until this day", event=text))
    else:
        yield Mark(event.first_day, event.last_day, text)


def _noted(note: Note, test: Test) -> Mark:
    text = note.text or _("Excluded")
    if note.excluded and test.finished_at and test.finished_at < note.made_at:
        text = _("%(note)s (marked after this test's verdict, which counts it)", note=text)
    elif note.excluded:
        text = _("%(note)s (not counted)", note=text)
    return Mark(note.first_day, note.last_day, text)


def _title_changes(session: Session, history: DaysOfATest) -> list[Mark]:
    if history.test.is_group:
        return []
    changes = session.scalars(select(TitleChange).where(TitleChange.page_id == history.test.members[0].page_id))
    days = (clock.pacific_day(change.new_seen_at) for change in changes)
    return [Mark(day, day, _("The page's title changed")) for day in days]
