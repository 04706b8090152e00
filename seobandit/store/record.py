"""One site's stored facts, as the arrays that the policy reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from hashlib import blake2b
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from sqlalchemy import BigInteger, Integer, Select, Text, case, cast, func, literal, select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.long_work import batches
from seobandit.policy.facts import NOBODY, Facts, Pages, Periods, Tests
from seobandit.settings.model import Freeze
from seobandit.stats.arrays import Bools, Floats
from seobandit.stats.traffic import Traffic
from seobandit.stats.turns import DAYS_BETWEEN_PASTES
from seobandit.store.journal import Note
from seobandit.store.sites import PageDay, SiteDay, TitleChange
from seobandit.store.tests import Decision, Member, State, Status, Test

HISTORY_DAYS = 180
POSITION_UNIT = 2.0**52  # times this, a position is a whole number, and loses no digit
WORST_POSITION = 2000.0  # far beyond Google's last result; much more would overflow that number
TITLE_RECRAWL_DAYS = 7  # a new title reaches Google some time in these days, so they count for nobody


@dataclass(frozen=True)
class Record:
    first_day: date  # column 0
    tests: Sequence[Test]
    members: list[Member]  # one a row
    read: Floats  # [clicks, impressions and position; page; day]: all that was collected, excluded days too
    facts: Facts


def history_start(test: Test) -> date:
    return clock.pacific_day(test.started_at) - timedelta(HISTORY_DAYS)


def age(test: Test, now: datetime) -> int:
    """Days that it has run, less its pauses."""
    spans = [(max(pause.started_at, test.started_at), pause.ended_at or now) for pause in test.pauses]
    return clock.days_between(test.started_at, now) - sum(max(0, clock.days_between(*span)) for span in spans)


def load_record(
    session: Session,
    tests: Sequence[Test],
    freezes: Sequence[Freeze] = (),
    period_days: int = 0,
    beyond_verdicts: bool = False,
) -> Record:
    """The tests belong to one site. A finished test's record ends where its figures did, unless asked otherwise.

    The facts know nothing of ideas, or of the site's other tests: store/evidence.py has those.
    """
    members = [member for test in tests for member in test.members]
    owner = np.repeat(np.arange(len(tests)), [len(test.members) for test in tests])
    first_day = min(map(history_start, tests))
    last_days = [
        member.test.last_day if member.test.finished and not beyond_verdicts else member.page.collected_to
        for member in members
    ]
    calendar = _Calendar(first_day, max(filter(None, last_days), default=first_day))
    site = _site_days(session, tests[0].site_id, calendar)
    read = _page_days(session, members, last_days, calendar)
    read[:, :, np.isnan(site[0])] = np.nan
    left_out = _left_out(session, tests, freezes, calendar)[owner]
    retitled = _retitled(session, members, calendar)
    clicks, impressions, position = np.where(left_out | retitled, np.nan, read)
    new_baseline = retitled & ~np.pad(retitled, ((0, 0), (1, 0)))[:, :-1]
    own = np.add.reduceat(np.nan_to_num(read[:2]), np.flatnonzero(np.diff(owner, prepend=-1)), axis=1)
    rest_clicks, rest_impressions = np.maximum(site[:, None] - own, 0)
    now = clock.now()
    facts = Facts(
        calendar.moment(now),
        Traffic(owner, clicks, impressions, position, new_baseline, rest_clicks, rest_impressions),
        _periods(members, calendar),
        _pages(members, period_days, calendar),
        _tests(tests, now, calendar),
        paste_day=int(calendar.moment(_first_draw(session, tests) or now) // 1),
    )
    return Record(first_day, tests, members, read, facts)


@dataclass(frozen=True)
class _Calendar:
    first: date
    last: date

    @property
    def days(self) -> int:
        return max(0, (self.last - self.first).days + 1)

    def columns(self, first: date, last: date) -> slice:
        return slice(max(0, (first - self.first).days), max(0, (last - self.first).days + 1))

    def moment(self, at: datetime) -> float:
        midnight = datetime.combine(self.first, time(), clock.PACIFIC)
        return (at.astimezone(clock.PACIFIC) - midnight) / timedelta(1)  # within one zone, by the wall clock


def _first_draw(session: Session, tests: Sequence[Test]) -> datetime | None:
    """The site's, whose weekday becomes its paste day."""
    if not any(test.members[0].by_hand for test in tests):
        return None
    draws = select(Decision.made_at).join(Member).join(Test).where(Test.site_id == tests[0].site_id)
    return session.scalar(draws.order_by(Decision.id).limit(1))


def _site_days(session: Session, site_id: int, calendar: _Calendar) -> Floats:
    totals = np.full((2, calendar.days), np.nan)
    rows = select(SiteDay.day, SiteDay.clicks, SiteDay.impressions).where(SiteDay.site_id == site_id)
    for day, *counts in session.execute(rows.where(SiteDay.day.between(calendar.first, calendar.last))):
        totals[:, (day - calendar.first).days] = counts
    return totals


def _page_days(session: Session, members: list[Member], last_days: list[date | None], calendar: _Calendar) -> Floats:
    page_ids, row_of_member = np.unique([member.page_id for member in members], return_inverse=True)
    table = np.zeros((3, len(page_ids), calendar.days))
    table[2] = np.nan
    days = _days_as_lists(session, calendar)
    for some in batches(page_ids.tolist()):
        for page_id, *lists in session.execute(days.where(PageDay.page_id.in_(some))):
            columns, clicks, impressions, position = (np.fromstring(own, np.int64, sep=",") for own in lists)
            table[:, page_ids.searchsorted(page_id), columns] = clicks, impressions, position / POSITION_UNIT
    read = np.full((3, len(members), calendar.days), np.nan)
    for row, (member, last_day) in enumerate(zip(members, last_days, strict=True)):
        if last_day:
            known = calendar.columns(history_start(member.test), last_day)
            read[:, row, known] = table[:, row_of_member[row], known]
    return read


def _days_as_lists(session: Session, calendar: _Calendar) -> Select[*tuple[Any, ...]]:
    """A row for each page, with lists of whole numbers. A Python row for each day would take twice as long."""
    if session.get_bind().dialect.name == "sqlite":
        column = cast(func.julianday(PageDay.day) - func.julianday(calendar.first.isoformat()), Integer)
    else:
        column = cast(PageDay.day - literal(calendar.first), Integer)
    position = case((PageDay.position < WORST_POSITION, PageDay.position), else_=WORST_POSITION)
    numbers = column, PageDay.clicks, PageDay.impressions, cast(position * POSITION_UNIT, BigInteger)
    lists = [func.aggregate_strings(cast(number, Text), ",") for number in numbers]
    in_calendar = PageDay.day.between(calendar.first, calendar.last)
    return select(PageDay.page_id, *lists).where(in_calendar).group_by(PageDay.page_id)


def _left_out(session: Session, tests: Sequence[Test], freezes: Sequence[Freeze], calendar: _Calendar) -> Bools:
    left_out = np.zeros((len(tests), calendar.days), bool)
    for freeze in freezes:
        left_out[:, calendar.columns(freeze.first, freeze.last)] = True
    exclusions = session.scalars(select(Note).where(Note.site_id == tests[0].site_id, Note.excluded)).all()
    for row, test in enumerate(tests):
        for note in exclusions:
            if note.test_id in (None, test.id) and not (test.finished_at and test.finished_at < note.made_at):
                left_out[row, calendar.columns(note.first_day, note.last_day)] = True
        for pause in test.pauses:
            last = clock.pacific_day(pause.ended_at) if pause.ended_at else calendar.last
            left_out[row, calendar.columns(clock.pacific_day(pause.started_at), last)] = True
    return left_out


def _retitled(session: Session, members: list[Member], calendar: _Calendar) -> Bools:
    rows: dict[int, list[int]] = {}
    for row, member in enumerate(members):
        rows.setdefault(member.page_id, []).append(row)
    days = np.zeros((len(members), calendar.days), bool)
    site_pages = select(Member.page_id).join(Test).where(Test.site_id == members[0].test.site_id)
    for change in session.scalars(select(TitleChange).where(TitleChange.page_id.in_(site_pages))):
        last = clock.pacific_day(change.new_seen_at) + timedelta(TITLE_RECRAWL_DAYS)
        days[rows.get(change.page_id, []), calendar.columns(clock.pacific_day(change.old_seen_at), last)] = True
    return days


def _periods(members: list[Member], calendar: _Calendar) -> Periods:
    def changes(row: int, member: Member) -> Iterator[tuple[float, ...]]:
        for period in member.counted_periods:
            crawled = calendar.moment(period.crawled_at) if period.crawled_at else np.nan
            if not (period.opening and crawled < 0):  # else the original was there before the record starts
                unchanged = 0 if period.opening else calendar.moment(period.unchanged_until)
                variant = member.credited_variant(period)
                yield row, NOBODY if variant is None else variant, unchanged, crawled

    table = [change for row, member in enumerate(members) for change in changes(row, member)]
    page, variant, unchanged_until, crawled = np.array(table, float).reshape(-1, 4).T
    return Periods(page.astype(int), variant.astype(int), unchanged_until, crawled)


def _pages(members: list[Member], period_days: int, calendar: _Calendar) -> Pages:
    def in_play(member: Member) -> bool:
        is_settled = member.status == Status.LIVE and member.live is not None and member.period.confirmed_at
        return member.test.state == State.RUNNING and bool(is_settled)

    def seed(member: Member) -> int:
        name = f"{member.test_id} {urlsplit(member.page.key).path} {member.draws}"
        return int.from_bytes(blake2b(name.encode(), digest_size=7).digest())

    return Pages(
        np.array([in_play(member) for member in members]),
        np.array([calendar.moment(member.drawn_at) if member.drawn_at else -np.inf for member in members]),
        np.array([max(period_days, DAYS_BETWEEN_PASTES * member.by_hand) for member in members], float),
        np.array([seed(member) for member in members]),
    )


def _tests(tests: Sequence[Test], now: datetime, calendar: _Calendar) -> Tests:
    exists, active = np.zeros((2, len(tests), max(len(test.variants) for test in tests)), bool)
    for row, test in enumerate(tests):
        exists[row, : len(test.variants)] = True
        active[row, : len(test.variants)] = [not variant.retired_at for variant in test.variants]
    plain = Tests.plain(
        exists,
        active,
        np.array([calendar.moment(test.started_at) for test in tests]),
        np.array([age(test, test.finished_at or now) for test in tests]),
        np.array([test.deadline_days for test in tests]),
    )
    return replace(
        plain,
        titled=np.array([test.tests_titles for test in tests]),
        original_missing=np.array([_had_no_description(test) for test in tests]),
        by_hand=np.array([any(member.by_hand for member in test.members) for test in tests]),
    )


def _had_no_description(test: Test) -> bool:
    return not test.tests_titles and not any(member.original.description for member in test.members)
