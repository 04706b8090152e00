"""What a run or a user's command can tell a test to do. None of it touches the site; see settle.py."""

from seobandit.basics import clock
from seobandit.core.target import has_left, is_frozen, is_paused
from seobandit.store.history import Instruction, Order
from seobandit.store.tests import OUT_OF_PLAY, Ending, Member, Pause, State, Test


def order(test: Test, instruction: Instruction, variant: int | None = None, member: Member | None = None) -> None:
    """For one page, or else for all."""
    now = clock.now()
    test.orders.append(Order(at=now, instruction=instruction, variant=variant, member_id=member.id if member else None))
    for own in [member] if member else test.members:
        if not own.released:
            own.check_at = now
    update_state(test)


def keep(test: Test, variant: int) -> None:
    test.leader = variant
    order(test, Instruction.KEEP, variant)


def finish(test: Test, verdict: Ending, variant: int) -> None:
    test.verdict, test.verdict_for, test.finished_at = verdict, variant, clock.now()
    keep(test, variant)


def retire(test: Test, variant: int, replacement: int, harmful: bool) -> None:
    test.variants[variant].retired_at = clock.now()
    test.variants[variant].harmful = harmful
    if test.leader == variant:
        test.leader = replacement
    for member in test.members:
        if member.drawn == variant:
            member.drawn = replacement


def update_state(test: Test) -> None:
    """Works the state out from its causes, and keeps the record of pauses that the deadline waits for."""
    state = _state_of(test)
    if state == test.state:
        return
    if state == State.PAUSED:
        test.pauses.append(Pause(started_at=clock.now()))
    elif test.state == State.PAUSED:
        test.pauses[-1].ended_at = clock.now()
    test.state = state


def _state_of(test: Test) -> State:
    if test.finished:
        return State.FINISHED
    if is_paused(test) or is_frozen(test):
        return State.PAUSED
    no_page_is_in_play = all(member.status in OUT_OF_PLAY or has_left(member) for member in test.members)
    return State.PAUSED if no_page_is_in_play else State.RUNNING
