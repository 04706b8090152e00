"""Starts tests on pages that have passed the checks in entrants.py."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from seobandit.advice.outlook import outlooks
from seobandit.basics import clock
from seobandit.basics.errors import ServiceError
from seobandit.basics.labels import ORIGINAL
from seobandit.core.collect import collect
from seobandit.core.entrants import Entrant
from seobandit.core.learn import learn
from seobandit.core.notices import update_notices
from seobandit.core.periods import opening_period
from seobandit.core.publish import record_found
from seobandit.core.revise import add_typed_version, add_version
from seobandit.core.work import Work
from seobandit.pages.snippet import Snippet
from seobandit.pages.text import same_text
from seobandit.pages.urls import page_key
from seobandit.policy.earnings import DAYS_A_MONTH
from seobandit.sheets.patterns import Challenger, placeholders
from seobandit.stats.forecast import forecast, page_noise
from seobandit.store.history import Sight, Sighting
from seobandit.store.learned import crawl_gap_of, prior_of
from seobandit.store.queries import tests_at_work
from seobandit.store.record import Record
from seobandit.store.sites import Page, Site, TitleChange
from seobandit.store.tests import Member, Test, Variant

HISTORY_LATER = "The next run will read the pages' history."

log = logging.getLogger(__name__)


def start_tests(work: Work, entrants: Sequence[Entrant], held: Mapping[str, Member], read_history: bool) -> list[Test]:
    """`held` is what `holders_near` gives."""
    at_work = tests_at_work(work.session, work.site, clock.now())
    groups = {member.test.name: member.test for member in held.values() if not member.test.finished}
    tests: dict[str, Test] = {}
    earlier: dict[int, Test] = {}
    for entrant in entrants:
        name, previous = entrant.test_name, held.get(page_key(entrant.url))
        if name not in tests:
            tests[name] = groups.get(name) or _new_test(work, name, entrant, previous)
        _join(work, tests[name], entrant, previous)
        if previous:
            previous.released, previous.check_at = True, None
            earlier[previous.test_id] = previous.test
    work.session.flush()
    started = list(tests.values())
    if read_history:
        try:
            # For the whole site, since `collect` can tell only once that Google has revised a day.
            collect(replace(work, tests=[*at_work, *started]))
        except ServiceError as error:
            log.warning("%s %s", error, HISTORY_LATER)
    _forecast(work.site, learn(replace(work, tests=started))[0])
    update_notices(replace(work, tests=list(earlier.values()), problems={}), whole_site=False)
    return started


def new_variant(number: int, typed: Challenger) -> Variant:
    pattern = "\n".join(typed.cells) if placeholders(typed) else None
    return Variant(number=number, pattern=pattern, idea=typed.idea or None, source=typed.source or None)


def _new_test(work: Work, name: str, entrant: Entrant, previous: Member | None) -> Test:
    challengers = [new_variant(number, typed) for number, typed in enumerate(entrant.challengers, 1)]
    test = Test(
        site=work.site,
        name=name,
        is_group=bool(entrant.group),
        tests_titles=entrant.tests_title,
        follows_id=previous.test_id if previous else None,
        started_at=clock.now(),
        deadline_days=7 * work.settings.tests.deadline_weeks,
        variants=[Variant(number=ORIGINAL), *challengers],
        members=[],
        pauses=[],
        orders=[],
    )
    work.session.add(test)
    return test


def _join(work: Work, test: Test, entrant: Entrant, previous: Member | None) -> None:
    assert entrant.stored
    now, own = clock.now(), entrant.snippets[ORIGINAL]
    page = previous.page if previous else Page(site=work.site, key=page_key(entrant.url))
    # A page's history belongs to the original, except the stretch in which an earlier test showed other texts.
    crawled_at = _original_crawled_at(previous, own) if previous else clock.LONG_AGO
    if previous:
        _record_a_new_title(work, previous, own)
    page.site, page.url, page.title, page.collected_to = work.site, entrant.url, own["title"], None
    member = Member(
        page=page,
        cells=entrant.cells,
        columns=entrant.columns,
        tests_title=entrant.tests_title,
        tests_description=entrant.tests_description,
        publisher=work.site_settings.publisher.kind,
        resource=entrant.stored.resource,
        live=ORIGINAL,
        sightings=[Sighting(first_at=now, last_at=now, kind=Sight.READ, title=own.title, description=own.description)],
        periods=[opening_period(now, crawled_at)],
    )
    test.members.append(member)
    add_version(member, ORIGINAL, own).stored = entrant.stored.value
    for number, typed in enumerate(entrant.challengers, 1):
        add_typed_version(member, number, typed, entrant.snippets[number])
    record_found(member, member.original)


def _last_reading(member: Member) -> Sighting:
    return next(sighting for sighting in reversed(member.sightings) if sighting.was_read)


def _original_crawled_at(previous: Member, original: Snippet) -> datetime | None:
    is_unchanged = same_text(_last_reading(previous).snippet["description"], original["description"])
    return previous.period.crawled_at if is_unchanged else None


def _record_a_new_title(work: Work, previous: Member, original: Snippet) -> None:
    last = _last_reading(previous)
    if not same_text(last.snippet["title"], original["title"]):
        work.session.add(
            TitleChange(
                page_id=previous.page_id, old_seen_at=last.last_at, new_seen_at=clock.now(), title=original.title
            )
        )


def _forecast(site: Site, record: Record) -> None:
    tests, facts = record.tests, record.facts
    owner = facts.traffic.test
    pages = np.bincount(owner)
    noise = np.bincount(owner, page_noise(facts.traffic.clicks, facts.traffic.impressions)) / pages
    first_age = np.array([test.figures.get("first_age", 0) for test in tests])
    for titles in {test.tests_titles for test in tests}:
        outlook = forecast(
            np.array([test.figures["monthly_clicks"] for test in tests]) / DAYS_A_MONTH,
            noise,
            variants=facts.tests.active.sum(1),
            deadline_days=facts.tests.deadline - first_age,
            titles=titles,
            prior=prior_of(site, titles),
            pages=pages,
            crawl_gap=crawl_gap_of(site),
            least_days=np.bincount(owner, facts.pages.least_days) / pages,
            by_hand=facts.tests.by_hand,
        )
        weeks = outlook.weeks + first_age[:, None] / 7
        for row, test in enumerate(tests):
            if test.figures["days"] and test.tests_titles == titles and not test.finished:
                test.forecast = outlooks(outlook.chance[row].tolist(), weeks[row].tolist())
