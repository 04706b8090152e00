"""Applies the rules' plans, until each page has nothing more to do today."""

from collections.abc import Sequence

from seobandit.basics import clock
from seobandit.core import revise
from seobandit.core.earlier_rounds import take_down_outdated_winners
from seobandit.core.observe import observe
from seobandit.core.orders import update_state
from seobandit.core.periods import last_confirmed, record_look
from seobandit.core.publish import publish, record_found
from seobandit.core.rules import Action, Plan, plan
from seobandit.core.story import Story
from seobandit.core.target import is_over, target
from seobandit.core.waits import is_too_soon_to_ask, next_look
from seobandit.core.work import Work
from seobandit.store.history import Outcome, Text
from seobandit.store.tests import Member, Status

# The longest chain: ours comes down, the page's new price is read, and ours goes up again with it.
MOST_STEPS = 4


def settle(work: Work, members: Sequence[Member], reviewed: bool = False) -> list[Member]:
    """Returns those for which a text was published or asked for.

    `reviewed` says that there has been no look and no write since their last review.
    """
    tried: dict[Member, Text] = {}
    texts = review(work, [member for member in members if not (reviewed and _is_at_rest(member))])
    for _ in range(MOST_STEPS):
        texts = {member: text for member, text in texts.items() if tried.get(member) is not text}
        if not texts:
            break
        publish(work, texts)
        tried |= texts
        if work.dry_run:
            break
        observe(work, [member for member in texts if member.writes[-1].outcome in (Outcome.DONE, Outcome.REFUSED)])
        texts = review(work, list(texts))
    take_down_outdated_winners(work, members)
    work.session.commit()
    return list(tried)


def _is_at_rest(member: Member) -> bool:
    """Its last review found nothing to do, and no draw or verdict has come since."""
    return member.status == Status.LIVE and member.target == target(member) and not is_over(member)


def review(work: Work, members: Sequence[Member]) -> dict[Member, Text]:
    """Takes the steps that change no page, and records where each page stands. Returns what is to be published."""
    stories = [work.story(member) for member in members]
    plans = {story.member: (story, plan(story)) for story in stories}
    for member in _take_in_changes(work, list(plans.values())):
        story = work.story(member)
        plans[member] = story, plan(story)

    now, texts = clock.now(), {}
    for member, (story, next_step) in plans.items():
        record_look(story, next_step.status)
        _record_status(story, next_step.status)
        if is_over(member):
            member.check_at = next_look(story, next_step, now)
        if next_step.action == Action.RESTORE:
            texts[member] = member.original
        elif next_step.action == Action.WRITE and not is_too_soon_to_ask(story, now):
            texts[member] = story.target
    for test in work.tests:
        update_state(test)
    return texts


def _record_status(story: Story, status: Status) -> None:
    member = story.member
    live = None if status == Status.CORRECTED else last_confirmed(member)
    found = status, story.target.variant, live
    if found != (member.status, member.target, member.live):  # SQLAlchemy inspects all that is assigned to, even alike
        member.status, member.target, member.live = found


def _take_in_changes(work: Work, plans: Sequence[tuple[Story, Plan]]) -> list[Member]:
    def stories_for(action: Action) -> list[Story]:
        return [story for story, next_step in plans if next_step.action == action]

    originals, challengers = stories_for(Action.FOLLOW_ORIGINAL), stories_for(Action.FOLLOW_CHALLENGER)
    pastes = stories_for(Action.ACCEPT_PASTE)
    revise.follow_originals(work, originals)
    for story in challengers:
        revise.follow_challenger(work, story)
    for story in pastes:
        accept(story, Outcome.FOUND)
    return [story.member for story in (*originals, *challengers, *pastes)]


def accept(story: Story, outcome: Outcome) -> None:
    """Somebody has put one of the test's texts on the page. Learning from it beats fighting over the page."""
    assert story.looks.shown
    record_found(story.member, story.looks.shown, outcome)
    story.member.drawn = story.looks.shown.variant
    story.member.drawn_at = clock.now()
