"""An earlier round's winner stays on the page beneath later rounds, and can go out of date there."""

from collections.abc import Sequence

from seobandit.basics.labels import ORIGINAL
from seobandit.core.orders import order
from seobandit.core.outdated import dropped_since
from seobandit.core.publish import publish
from seobandit.core.work import Work
from seobandit.pages.changes import numbers_and_months
from seobandit.pages.snippet import texts_of
from seobandit.store.history import Instruction, Outcome
from seobandit.store.tests import Member
from seobandit.words.notices import Kind


def take_down_outdated_winners(work: Work, members: Sequence[Member]) -> None:
    """Such as a title with last year's price, on a page whose description is now under test."""
    outdated = [earlier for member in members for earlier in _outdated_winners(member)]
    if not outdated or work.dry_run:
        return
    publish(work, {earlier: earlier.original for earlier in outdated if not earlier.by_hand})
    for earlier in outdated:
        details, write = {"text": str(earlier.text(earlier.target).snippet)}, earlier.writes[-1]
        if earlier.by_hand:
            work.tell(Kind.WINNER_IS_OLD, details, earlier.test, earlier.page.url, key=str(earlier.id))
        elif write.outcome == Outcome.FAILED:
            work.problems[Kind.PUBLISHER] = {"cause": write.reason or ""}
        else:
            order(earlier.test, Instruction.KEEP, ORIGINAL, earlier)
            earlier.target = earlier.live = ORIGINAL
            work.tell(Kind.WINNER_WAS_OLD, details, earlier.test, earlier.page.url)


def _outdated_winners(member: Member) -> list[Member]:
    """Those in a field that the present round leaves alone. Its own rules look after the rest."""
    dropped = dropped_since(member, member.texts[0])
    if not dropped:
        return []
    return [
        earlier
        for earlier in member.earlier_winners
        if any(
            field not in member.fields
            and member.original.snippet[field] == text
            and dropped & set(numbers_and_months(text))
            for field, text in texts_of(earlier.text(earlier.target).snippet).items()
        )
    ]
