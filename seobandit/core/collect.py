"""Copies Search Console's final figures into the database."""

from collections import defaultdict
from datetime import date, timedelta

from sqlalchemy import delete, insert, select

from seobandit.basics import clock
from seobandit.basics.long_work import batches
from seobandit.core.moves import moves_between
from seobandit.core.work import Work
from seobandit.policy.pace import DATA_LAG_DAYS
from seobandit.search_console import performance
from seobandit.search_console.performance import Counts
from seobandit.store.record import HISTORY_DAYS, history_start
from seobandit.store.sites import Page, PageDay, SiteDay, add_page_days
from seobandit.store.tests import Test
from seobandit.store.winners import live_winners
from seobandit.words.notices import Kind
from seobandit.words.wording import command_line

REREAD_DAYS = 5
RETAINED_DAYS = 480  # Search Console keeps 16 months


def collect(work: Work) -> None:
    """Asks for everything before it stores anything, so a failure leaves the record as it was."""
    wanted = _first_days(work)
    if not wanted:
        return
    console, site = work.connections.console, work.site
    first = max(min(wanted.values()), clock.today() - timedelta(RETAINED_DAYS))
    totals = performance.site_days(console, site.property, first, clock.today())
    if not totals:
        return
    final_day = max(totals)
    revised_from = min(_revised_days(work, totals), default=final_day)
    reread_from = min(revised_from, final_day - timedelta(REREAD_DAYS - 1))

    pages_from: dict[date, list[Page]] = defaultdict(list)
    for page, first_wanted in wanted.items():
        start = min(reread_from, page.collected_to + timedelta(1)) if page.collected_to else first_wanted
        pages_from[max(min(start, final_day), first)].append(page)
    found = {
        start: performance.page_days(console, site.property, [page.url for page in pages], start, final_day)
        for start, pages in pages_from.items()
    }

    for start, pages in pages_from.items():
        _replace_page_days(work, pages, start, final_day, found[start])
    work.session.execute(delete(SiteDay).where(SiteDay.site_id == site.id, SiteDay.day.in_(totals)))
    work.session.execute(
        insert(SiteDay), [{"site_id": site.id, "day": day, **row._asdict()} for day, row in totals.items()]
    )
    _tell_of_moves(work, _first_new_day(work), final_day)
    site.final_day = max(final_day, site.final_day or final_day)


def _first_days(work: Work) -> dict[Page, date]:
    """The pages under test, and those that keep a challenger, whose Worth follows their traffic."""
    lately = clock.today() - timedelta(HISTORY_DAYS)  # as much as a page's next round needs
    keeping = {winner.page_id for winner in live_winners(work.session, Test.site_id == work.site.id)}
    pages = (
        page
        for some in batches(sorted(keeping))
        for page in work.session.scalars(select(Page).where(Page.id.in_(some)))
    )
    first_days = {page: min(page.collected_to or lately, lately) for page in pages}
    return first_days | {member.page: history_start(test) for test in work.unfinished for member in test.members}


def _revised_days(work: Work, totals: dict[date, Counts]) -> list[date]:
    """Google sometimes corrects, or fills in, a day long past. The site's totals give that away."""
    stored = select(SiteDay.day, SiteDay.clicks, SiteDay.impressions).where(SiteDay.site_id == work.site.id)
    known = {day: (clicks, impressions) for day, clicks, impressions in work.session.execute(stored)}
    return [day for day, row in totals.items() if known.get(day) != (row.clicks, row.impressions)]


def _replace_page_days(
    work: Work, pages: list[Page], first: date, last: date, found: dict[tuple[str, date], Counts]
) -> None:
    ids = {page.key: page.id for page in pages}
    for some in batches([page.id for page in pages]):
        work.session.execute(delete(PageDay).where(PageDay.page_id.in_(some), PageDay.day.between(first, last)))
    if found:
        add_page_days(work.session, [(ids[key], day.isoformat(), *row) for (key, day), row in found.items()])
    for page in pages:
        page.collected_to = max(last, page.collected_to or last)


def _first_new_day(work: Work) -> date:
    """In a site's first run, the first that Google had not finished when its tests were added."""
    began = min((clock.pacific_day(test.started_at) for test in work.unfinished), default=clock.today())
    return (work.site.final_day or began - timedelta(DATA_LAG_DAYS)) + timedelta(1)


def _tell_of_moves(work: Work, first: date, last: date) -> None:
    for move in moves_between(work.session, work.settings, work.site.id, first, last):
        days = dict.fromkeys([move.first_day.isoformat(), move.last_day.isoformat()])
        exclude = command_line("exclude", *days, "--site", work.site.property)
        work.tell(Kind.FALL if move.change < 0 else Kind.RISE, move.details | {"exclude": exclude})
