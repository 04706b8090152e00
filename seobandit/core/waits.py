"""When a page may be asked for, and when it is next looked at."""

from datetime import datetime, timedelta
from math import ceil

from seobandit.basics import clock
from seobandit.core.rules import Action, Plan
from seobandit.core.story import Story
from seobandit.core.writes import LATE_PASTE
from seobandit.stats.turns import DAYS_BETWEEN_PASTES
from seobandit.store.history import Outcome
from seobandit.store.tests import Ending, Status

WEEKLY = timedelta(days=6, hours=12)  # whatever the hour of the run


def is_too_soon_to_ask(story: Story, now: datetime) -> bool:
    """For a challenger to be pasted. Corrections, and what the user has just ordered, do not wait."""
    test, last = story.member.test, story.writes.last
    if last.outcome != Outcome.ASKED or not story.writes.last_was_seen:
        return False
    if last.text.variant == story.target.variant or test.variants[last.text.variant].retired_at:
        return False
    if test.finished and (test.verdict == Ending.STOPPED or test.leader != test.verdict_for):
        return False
    wait = DAYS_BETWEEN_PASTES
    if test.finished_at:  # its last paste waits for the weekday of the others
        wait = max(wait, 7 * ceil(clock.days_between(last.intended_at, test.finished_at) / 7))
    return clock.days_between(last.intended_at, now) < wait


def next_look(story: Story, plan: Plan, now: datetime) -> datetime | None:
    """For a page whose test is over. None once there is nothing left to watch."""
    if plan.action != Action.NOTHING or plan.status in (Status.AWAITED, Status.STRANGE):
        return now
    if plan.status == Status.AWAY and story.looks.last.was_read:
        return now  # some other page answers
    changed_lately = now - story.writes.last.intended_at < LATE_PASTE
    if plan.status in (Status.AWAY, Status.BROKEN) and not story.shows_the_target and changed_lately:
        return now
    if not story.wants_the_original:
        own_text_changed_lately = story.member.original.from_page and now - story.member.original.at < WEEKLY
        return now if own_text_changed_lately else now + WEEKLY
    if story.member.earlier_winners:
        return now + WEEKLY
    if changed_lately and (story.writes.a_change_may_yet_appear or plan.status == Status.EDITED):
        return now + WEEKLY
    return None
