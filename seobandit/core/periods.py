"""Keeps each page's periods, from which the statistics learn which variant Google showed on which day."""

from datetime import datetime

from seobandit.basics.labels import ORIGINAL
from seobandit.core.story import Story
from seobandit.core.target import has_left
from seobandit.store.tests import Member, Period, Status

COUNTS_FOR_NOBODY = (Status.BROKEN, Status.EDITED)


def opening_period(now: datetime, crawled_at: datetime | None) -> Period:
    """The evidence starts here."""
    return Period(
        variant=ORIGINAL, opening=True, started_at=now, unchanged_until=now, confirmed_at=now, crawled_at=crawled_at
    )


def record_intent(story: Story, variant: int, now: datetime) -> None:
    """From now on, a crawl may meet either text."""
    member = story.member
    if member.period.variant != variant and member.status not in COUNTS_FOR_NOBODY and not has_left(member):
        member.periods.append(Period(variant=variant, started_at=now, unchanged_until=_unchanged_until(story)))


def record_look(story: Story, status: Status) -> None:
    member, period, seen_at = story.member, story.member.period, story.looks.last.last_at
    if status in COUNTS_FOR_NOBODY or has_left(member):
        if period.variant is not None:
            member.periods.append(_found(story, None))
        return
    if story.looks.is_away or status in (Status.STRANGE, Status.CORRECTED) or seen_at < period.started_at:
        return  # there is nothing new to go by

    shown = story.looks.shown_variant
    if shown == period.variant:
        period.confirmed_at = period.confirmed_at or seen_at
    elif shown == last_confirmed(member):
        period.unchanged_until = seen_at
    else:
        member.periods.append(_found(story, shown))
        is_still_on_its_way = not period.confirmed_at and not story.writes.last_was_seen
        if is_still_on_its_way:
            member.periods.append(Period(variant=period.variant, started_at=seen_at, unchanged_until=seen_at))


def last_confirmed(member: Member) -> int | None:
    return next(period.variant for period in reversed(member.periods) if period.confirmed_at)


def awaiting_crawl_since(member: Member) -> datetime | None:
    """When the text that Google has yet to crawl was first seen on the page."""
    period = member.period
    is_waiting = not member.test.finished and period.variant is not None and not period.crawled_at
    return period.confirmed_at if is_waiting else None


def _found(story: Story, variant: int | None) -> Period:
    """A change that we did not expect, some time before our last look."""
    seen_at = story.looks.last.last_at
    return Period(variant=variant, started_at=seen_at, unchanged_until=_unchanged_until(story), confirmed_at=seen_at)


def _unchanged_until(story: Story) -> datetime:
    return story.looks.last_showed(last_confirmed(story.member)) or story.looks.last.first_at
