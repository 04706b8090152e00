"""Reads standings from the database: from columns alone, so that thousands cost little."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.interfaces import ORMOption

from seobandit.basics import clock
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.basics.long_work import batches
from seobandit.reports.standing import Clicks, PageStanding, Standing, VariantStanding
from seobandit.store.history import Instruction
from seobandit.store.sites import Page, Site
from seobandit.store.tests import Ending, Member, Test, Variant
lazy from seobandit.core.target import is_frozen, is_paused
lazy from seobandit.store.record import age

LEAST_DAYS = 7  # that a variant must have counted for, before its figures are shown
TESTS_A_QUERY = 200


def on_sites(sites: Sequence[Site]) -> ColumnElement[bool]:
    return Test.site_id.in_([site.id for site in sites])


def load_standings(session: Session, which: ColumnElement[bool]) -> list[Standing]:
    """`which` is a condition on Test."""
    sizes = select(func.min(Member.id).label("first"), func.count().label("pages")).join(Test).where(which)
    size = sizes.group_by(Member.test_id).subquery()
    about = Test.id, Test.name, Test.site_id, Test.is_group, Test.tests_titles, Test.started_at, Test.finished_at
    result = Test.state, Test.verdict, Test.verdict_for, Test.leader, Test.last_day, Test.figures
    tests = session.execute(
        select(*about, *result, size.c.pages, Page.url, Page.title)
        .join_from(size, Member, Member.id == size.c.first)
        .join(Member.test)
        .join(Member.page)
        .order_by(Test.id)
    )
    variants = defaultdict(list)
    columns = Variant.test_id, Variant.description, Variant.title, Variant.idea, Variant.retired_at, Variant.harmful
    for variant in session.execute(select(*columns).join(Test).where(which).order_by(Variant.number)):
        variants[variant.test_id].append(variant)
    rounds = _later_rounds(session)
    return [
        Standing(**test._asdict(), round=rounds.get(test.id, 1), variants=_variants(test, variants[test.id]))
        for test in tests
    ]


def _later_rounds(session: Session) -> dict[int, int]:
    rounds: dict[int, int] = {}
    followers = select(Test.id, Test.follows_id).where(Test.follows_id.is_not(None)).order_by(Test.id)
    for test_id, follows_id in session.execute(followers):
        rounds[test_id] = rounds.get(follows_id or 0, 1) + 1
    return rounds


def _variants(test: Any, rows: list[Any]) -> list[VariantStanding]:
    winner = test.verdict_for if test.verdict == Ending.WINNER else None
    return [
        VariantStanding(
            number=number,
            label=LABELS[number],
            figures=figures,
            measured=figures["days"] >= LEAST_DAYS or row.harmful or number == winner,
            description=row.description,
            title=row.title,
            text=(rows[ORIGINAL].description or "") if row.description is None else row.description,
            idea=row.idea,
            monthly=Clicks.of_lift(figures, test.figures["monthly_clicks"]),
            retired=bool(row.retired_at),
            harmful=row.harmful,
        )
        for number, (row, figures) in enumerate(zip(rows, test.figures["variants"], strict=True))
    ]


def load_tests(session: Session, ids: Sequence[int], *options: ORMOption) -> Sequence[Test]:
    return session.scalars(select(Test).where(Test.id.in_(ids)).order_by(Test.id).options(*options)).all()


def in_full(session: Session, standings: Sequence[Standing]) -> list[Standing]:
    """The same, with what only their pages and their orders can tell."""
    full = []
    for some in batches(standings, TESTS_A_QUERY):
        tests = {test.id: test for test in load_tests(session, [standing.id for standing in some])}
        full += [_in_full(standing, tests[standing.id]) for standing in some]
    return full


def _in_full(standing: Standing, test: Test) -> Standing:
    days_left = max(0, test.deadline_days - age(test, clock.now()))
    return replace(
        standing,
        members=[_page(member) for member in test.members],
        deadline=clock.today() + timedelta(days_left),
        held_by=Instruction.PAUSE if is_paused(test) else Instruction.FREEZE if is_frozen(test) else None,
        forecast=test.forecast,
    )


def _page(member: Member) -> PageStanding:
    period = member.period
    return PageStanding(
        url=member.page.url,
        publisher=member.publisher,
        by_hand=member.by_hand,
        status=member.status,
        live=member.live,
        target=member.target,
        released=member.released,
        changed=len(member.periods) > 1,
        crawled_on=clock.pacific_day(period.crawled_at) if period.crawled_at else None,
        crawl_assumed=period.crawl_assumed,
    )
