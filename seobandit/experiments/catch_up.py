"""Adds to an older database the facts that it missed, as far as the pages and the publisher show them."""

from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.labels import ORIGINAL, called
from seobandit.core.observe import observe
from seobandit.core.orders import finish, keep, order
from seobandit.core.publish import publisher_objection, record_found
from seobandit.core.reading import recognise, same_version
from seobandit.core.settle import review
from seobandit.core.target import is_over, is_paused
from seobandit.core.work import Work
from seobandit.pages.snippet import Snippet
from seobandit.pages.urls import page_key
from seobandit.store.history import Instruction, Outcome
from seobandit.store.progress import KnownTest
from seobandit.store.tests import Ending, Member, Period, Status, Test


def lost_tests(session: Session, known: Sequence[KnownTest]) -> list[KnownTest]:
    stored = set(session.execute(select(Test.id, Test.name)))
    return [test for test in known if (test["id"], test["name"]) not in stored]


def repeat_orders(tests: Sequence[Test], known: Sequence[KnownTest]) -> Iterator[str]:
    """A test that had ended, or was paused, must not put its challengers up again."""
    by_name = {(test["id"], test["name"]): test for test in known}
    for test in tests:
        if not (last := by_name.get((test.id, test.name))):
            continue
        kept = last["kept"]
        if kept is not None and not test.finished:
            variant = kept if kept < len(test.variants) else ORIGINAL
            finish(test, Ending.STOPPED, variant)
            yield f"{test.name} had ended since, so it is stopped on {called(variant)}."
        elif kept is not None and kept != test.leader and kept < len(test.variants):
            keep(test, kept)
        elif last["paused"] and not (test.finished or is_paused(test)):
            order(test, Instruction.PAUSE)
            yield f"{test.name} had been paused since, so it is paused again."


def catch_up(work: Work, members: Sequence[Member], days_are_lost: bool = False) -> None:
    """Whichever of its test's texts a page has is taken for ours. A person's edit that was known stays one."""
    members = [member for member in members if member.status != Status.EDITED and _is_watched(member)]
    if not members:
        return
    last_seen = {member: work.story(member).looks.seen.last_at for member in members}
    overrides = _overrides(work)
    observe(work, members)
    for member in members:
        if member.by_hand or overrides is None or publisher_objection(work, member):
            has_changed = _take_what_the_page_shows(work, member)
        else:
            has_changed = _take_what_the_publisher_holds(work, member, overrides.get(member.page.key, Snippet()))
        if (has_changed or days_are_lost) and not is_over(member):
            since = max(last_seen[member], member.period.started_at)  # nobody knows what Google has seen from then on
            member.periods.append(Period(variant=None, started_at=since, unchanged_until=since, confirmed_at=since))
    review(work, members)
    work.session.commit()


def _is_watched(member: Member) -> bool:
    return not is_over(member) or member.check_at is not None


def _overrides(work: Work) -> dict[str, Snippet] | None:
    """None where the publisher keeps none, or cannot say."""
    try:
        publisher = work.connections.publisher
        found = publisher.overrides(work.site.property)
    except ServiceError, UserError:
        return None
    return {page_key(url): snippet for url, snippet in found.items()} if publisher.lays_over else None


def _take_what_the_page_shows(work: Work, member: Member) -> bool:
    story = work.story(member)
    if not (story.looks.shown and story.shows_a_text_we_did_not_ask_for):
        return False
    record_found(member, story.looks.shown, Outcome.FOUND if member.by_hand else Outcome.HANDED_OVER)
    _carry_on_with(member, story.looks.shown.variant)
    return True


def _take_what_the_publisher_holds(work: Work, member: Member, override: Snippet) -> bool:
    story, held = work.story(member), recognise(member, override.over(member.original.snippet))
    if held is None or same_version(member, held, story.writes.last.text):
        return False
    if held.variant == ORIGINAL and not story.wants_the_original and is_over(member):
        return False  # a winner with no override was made permanent or removed, and the rules know both
    record_found(member, held, Outcome.HANDED_OVER if story.looks.shows(held) else Outcome.DONE)
    _carry_on_with(member, held.variant)
    return True


def _carry_on_with(member: Member, variant: int) -> None:
    member.drawn, member.drawn_at = variant, clock.now()
