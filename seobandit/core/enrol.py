"""Stores new tests and their pages. A page brings a dozen rows, so each table is filled by one plain statement."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import expm1
from typing import Any

from sqlalchemy import insert
from sqlalchemy.orm import InstrumentedAttribute

from seobandit.basics import clock
from seobandit.basics.labels import ORIGINAL
from seobandit.core.entrants import AddedTest, Entrant
from seobandit.core.work import Work
from seobandit.pages.snippet import Snippet
from seobandit.pages.text import same_text
from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.stats.joint import RANGE_SDS
from seobandit.stats.prior import Prior
from seobandit.store.base import Base, Numbered
from seobandit.store.history import Outcome, Sight, Sighting, Text, Write
from seobandit.store.learned import prior_of
from seobandit.store.sites import Page, TitleChange
from seobandit.store.tests import Figures, Member, Period, Test, Variant, VariantFigures

Columns = dict[str, Any]


def enrol(work: Work, added: Sequence[AddedTest], held: Mapping[str, Member]) -> None:
    """`held` has, by page key, the pages' previous tests."""
    entrants = sorted((page for test in added for page in test.pages), key=lambda entrant: entrant.row.number)
    test_ids, page_ids = _store_tests(work, added, held), _store_pages(work, entrants, held)
    members = [_member(work, entrant, test_ids[entrant.test_name], page_ids[entrant.key]) for entrant in entrants]
    member_ids = _insert_numbered(work, Member, members, by=Member.page_id)
    _store_histories(work, {member_ids[page_ids[entrant.key]]: entrant for entrant in entrants}, held)


def _store_tests(work: Work, added: Sequence[AddedTest], held: Mapping[str, Member]) -> dict[str, int]:
    """Their ids, by name."""
    new = [test for test in added if not test.joins]
    priors = {titles: prior_of(work.site, titles) for titles in (False, True)}
    tests = [_test(work, test, held.get(test.pages[0].key), priors[test.tests_titles]) for test in new]
    ids = _insert_numbered(work, Test, tests, by=Test.name)
    _insert(work, Variant, [own._asdict() | {"test_id": ids[test.name]} for test in new for own in test.variants])
    for test in added:
        if test.joins:
            ids[test.name] = test.joins.id
            test.joins.forecast = test.forecast or test.joins.forecast
            work.session.expire(test.joins, ["members"])
    return ids


def _test(work: Work, test: AddedTest, previous: Member | None, prior: Prior) -> Columns:
    return {
        "site_id": work.site.id,
        "name": test.name,
        "is_group": test.is_group,
        "tests_titles": test.tests_titles,
        "follows_id": previous.test_id if previous else None,
        "started_at": clock.now(),
        "deadline_days": 7 * work.settings.tests.deadline_weeks,
        "forecast": test.forecast,
        "figures": _figures_before_any_day(test, prior),
    }


def _figures_before_any_day(test: AddedTest, prior: Prior) -> Figures:
    """Any rate is possible, any variant may be the best, and a challenger's lift is that of the site's usual one."""

    def variant(mean: float, sd: float) -> VariantFigures:
        return VariantFigures(
            days=0,
            impressions=0,
            clicks=0,
            position=None,
            alpha=1.0,
            beta=1.0,
            p_best=1 / len(test.variants),
            lift=expm1(mean),
            lift_low=expm1(mean - RANGE_SDS * sd),
            lift_high=expm1(mean + RANGE_SDS * sd),
        )

    variants = [variant(0, 0), *[variant(*prior.of_challenger())] * len(test.variants[1:])]
    return Figures(days=0, impressions=0, clicks=0, monthly_clicks=test.clicks_a_day * DAYS_A_MONTH, variants=variants)


def _store_pages(work: Work, entrants: Sequence[Entrant], held: Mapping[str, Member]) -> dict[str, int]:
    """Their ids, by page key."""
    ids, new = {}, []
    for entrant in entrants:
        if previous := held.get(entrant.key):
            _take_over(work, previous, entrant)
            ids[entrant.key] = previous.page_id
        else:
            title = entrant.snippets[ORIGINAL]["title"]
            new.append({"site_id": work.site.id, "key": entrant.key, "url": entrant.url, "title": title})
    return ids | _insert_numbered(work, Page, new, by=Page.key)


def _take_over(work: Work, previous: Member, entrant: Entrant) -> None:
    page, own, last = previous.page, entrant.snippets[ORIGINAL], _last_reading(previous)
    previous.released, previous.check_at = True, None
    if not same_text(last.snippet["title"], own["title"]):
        change = TitleChange(page_id=page.id, old_seen_at=last.last_at, new_seen_at=clock.now(), title=own.title)
        work.session.add(change)
    is_up_to_date = page.site_id == work.site.id and page.collected_to == work.site.final_day
    if not is_up_to_date:
        page.collected_to = None  # its days may have missed Google's revisions, so the next run reads them afresh
    page.site, page.url, page.title = work.site, entrant.url, own["title"]


def _member(work: Work, entrant: Entrant, test_id: int, page_id: int) -> Columns:
    assert entrant.stored
    return {
        "test_id": test_id,
        "page_id": page_id,
        "cells": entrant.cells,
        "columns": entrant.columns,
        "tests_title": entrant.tests_title,
        "tests_description": entrant.tests_description,
        "publisher": work.site_settings.publisher.kind,
        "resource": entrant.stored.resource,
        "live": ORIGINAL,
    }


def _store_histories(work: Work, entrants: Mapping[int, Entrant], held: Mapping[str, Member]) -> None:
    """`entrants` is by member id. Each page was seen to have its original, and its evidence starts there."""
    now = clock.now()
    originals, challengers, sightings, periods = [], [], [], []
    for member_id, entrant in entrants.items():
        assert entrant.stored
        own = {"member_id": member_id, **_texts(entrant.snippets[ORIGINAL])}
        originals.append(own | {"stored": entrant.stored.value})
        sightings.append(own)
        periods.append({"member_id": member_id, "crawled_at": _original_crawled_at(entrant, held.get(entrant.key))})
        for number, typed in enumerate(entrant.challengers, 1):
            cells = {"title_cell": typed.title or None, "description_cell": typed.description or None}
            challengers.append({"member_id": member_id, "variant": number, **_texts(entrant.snippets[number]), **cells})
    text_ids = _insert_numbered(work, Text, originals, by=Text.member_id, variant=ORIGINAL, at=now)
    writes = [{"member_id": member_id, "text_id": text_ids[member_id]} for member_id in entrants]
    _insert(work, Text, challengers, at=now)
    _insert(work, Sighting, sightings, kind=Sight.READ, first_at=now, last_at=now)
    _insert(work, Write, writes, outcome=Outcome.FOUND, intended_at=now, done_at=now)
    _insert(
        work, Period, periods, variant=ORIGINAL, opening=True, started_at=now, unchanged_until=now, confirmed_at=now
    )


def _texts(snippet: Snippet) -> Columns:
    return {"title": snippet.title, "description": snippet.description}


def _last_reading(member: Member) -> Sighting:
    return next(sighting for sighting in reversed(member.sightings) if sighting.was_read)


def _original_crawled_at(entrant: Entrant, previous: Member | None) -> datetime | None:
    """A page's history belongs to the original, except the stretch in which an earlier test showed other texts."""
    if not previous:
        return clock.LONG_AGO
    is_unchanged = same_text(_last_reading(previous).snippet["description"], entrant.snippets[ORIGINAL]["description"])
    return previous.period.crawled_at if is_unchanged else None


def _insert(work: Work, table: type[Base], rows: Sequence[Columns], **in_every_row: object) -> None:
    if rows:
        work.session.connection().execute(insert(table), [row | in_every_row for row in rows])


def _insert_numbered[Key](
    work: Work, table: type[Numbered], rows: Sequence[Columns], by: InstrumentedAttribute[Key], **in_every_row: object
) -> dict[Key, int]:
    """The rows' new ids, by a column that tells them apart."""
    if not rows:
        return {}
    statement = insert(table).returning(by, table.id)
    return dict(work.session.connection().execute(statement, [row | in_every_row for row in rows]).all())
