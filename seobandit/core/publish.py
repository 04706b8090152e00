"""The one place where publishers are told to write: intent, act, record."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.labels import ORIGINAL, called
from seobandit.core.periods import record_intent
from seobandit.core.story import Story
from seobandit.core.work import Work
from seobandit.publishers.protocol import Change, Edited, Failed
from seobandit.store.history import Outcome, Text, Write
from seobandit.store.tests import Member
from seobandit.words.notices import Kind


def publish(work: Work, texts: Mapping[Member, Text]) -> None:
    """Each page's last write then says how it went."""
    now, changes = clock.now(), {}
    for member, text in texts.items():
        story = work.story(member)
        record_intent(story, text.variant, now)
        if member.by_hand:
            _ask(work, story, text, now)
        else:
            changes[member] = _change(story, text)
            _intend(story, text, now)
    work.session.commit()
    if work.dry_run:
        return
    not_made = _call_publisher(work, changes)
    for member in changes:
        _record(member.writes[-1], not_made.get(member.page.url))
    work.session.commit()


def record_found(member: Member, text: Text, outcome: Outcome = Outcome.FOUND) -> None:
    """The page has the text, and no publisher put it there."""
    now = clock.now()
    member.writes.append(Write(text=text, intended_at=now, done_at=now, outcome=outcome))


def publisher_objection(work: Work, member: Member) -> str | None:
    """One publisher's restore values mean nothing to another."""
    kind = work.site_settings.publisher.kind
    if member.by_hand or member.publisher == kind:
        return None
    return (
        f"This test was started with the {member.publisher} publisher. Put that back in the settings, "
        f"stop the test, and then change to {kind}."
    )


def _ask(work: Work, story: Story, text: Text, now: datetime) -> None:
    member, last = story.member, story.writes.last
    if not story.looks.shows(text):
        member.writes.append(Write(text=text, intended_at=now, done_at=now, outcome=Outcome.ASKED))
        return
    if last.outcome == Outcome.ASKED and not story.writes.last_was_seen:
        work.tell(Kind.CALLED_OFF, {"variant": called(last.text.variant)}, member.test, member.page.url)
    record_found(member, text)


def _change(story: Story, text: Text) -> Change:
    member, original = story.member, story.member.original
    expected = frozenset(ours.snippet.only(member.fields) for ours in story.writes.ours_on_the_platform)
    snippet = None if text.variant == ORIGINAL else text.snippet
    return Change(member.page.url, original.stored or "", original.snippet, expected, snippet)


def _intend(story: Story, text: Text, now: datetime) -> None:
    last = story.writes.last
    is_another_try = last.text is text and last.outcome in (None, Outcome.FAILED)
    if not is_another_try:
        is_rollback = text.variant == ORIGINAL and story.write_is_overdue
        story.member.writes.append(Write(text=text, intended_at=now, is_rollback=is_rollback))


def _call_publisher(work: Work, changes: Mapping[Member, Change]) -> dict[str, Edited | Failed]:
    not_made: dict[str, Edited | Failed] = {
        change.url: Failed(objection)
        for member, change in changes.items()
        if (objection := publisher_objection(work, member))
    }
    possible: Sequence[Change] = [change for change in changes.values() if change.url not in not_made]
    try:
        return not_made | (work.connections.publisher.write(possible) if possible else {})
    except (ServiceError, UserError) as error:
        return not_made | {change.url: Failed(str(error)) for change in possible}


def _record(write: Write, answer: Edited | Failed | None) -> None:
    write.done_at = clock.now()
    match answer:
        case Failed(reason):
            write.outcome, write.reason = Outcome.FAILED, reason
        case Edited():
            write.outcome, write.reason = Outcome.REFUSED, None
        case None:
            write.outcome, write.reason = Outcome.DONE, None
