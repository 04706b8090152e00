"""Keeps the to-dos and failures that users are told about in step with where the pages stand."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from seobandit.basics import clock
from seobandit.basics.labels import LABELS, ORIGINAL, called
from seobandit.core.looks import LONG_ABSENCE
from seobandit.core.outdated import changes_too_often, outdated_challengers
from seobandit.core.periods import awaiting_crawl_since
from seobandit.core.story import Story
from seobandit.core.target import is_frozen, is_over
from seobandit.core.work import Work
from seobandit.pages.text import difference
from seobandit.search_console.inspection import property_link
from seobandit.settings.model import SnippetField
from seobandit.store.history import Outcome, Sight, Text
from seobandit.store.journal import Notice
from seobandit.store.queries import open_notices
from seobandit.store.tests import Member, State, Status
from seobandit.words.notices import LASTING, WORDS, Kind
from seobandit.words.wording import command_line

CRAWL_OVERDUE_DAYS = 14
TWO_WEEKLY_LOOKS = timedelta(days=13)


def update_notices(work: Work, whole_site: bool) -> list[Notice]:
    """Opens what has begun and closes what has ended, for the tests in hand. Returns what stands."""
    now = clock.now()
    current = [_notice(kind, key=kind, **details) for kind, details in work.problems.items()]
    for member in work.members:
        story = work.story(member)
        if is_over(member):
            _tell_what_was_left(work, story)
        if member.check_at or not is_over(member):
            current += [_about(member, notice) for notice in _page_notices(work, story, now)]

    in_hand = {test.id for test in work.tests} | ({None} if whole_site else set())
    ended = {
        notice.key: notice
        for notice in open_notices(work.session, [work.site.id])
        if notice.level in LASTING and notice.test_id in in_hand
    }
    for notice in current:
        if standing := ended.pop(notice.key, None):
            standing.kind, standing.details, standing.link = notice.kind, notice.details, notice.link
        else:
            notice.site_id, notice.created_at = work.site.id, now
            work.session.add(notice)
    for notice in ended.values():
        notice.closed_at = now
    work.session.commit()
    return current


def part_under_test(member: Member) -> str:
    return " and ".join("title" if field == "title" else "meta description" for field in member.fields)


def _notice(kind: Kind, key: str = "", **details: str) -> Notice:
    return Notice(level=WORDS[kind].level, kind=kind, key=key, details=details)


def _about(member: Member, notice: Notice) -> Notice:
    notice.test_id, notice.url = member.test_id, member.page.url
    notice.key = f"{notice.kind} {member.id} {notice.key}"
    notice.details |= {"part": part_under_test(member), "resume": command_line("resume", member.test.name)}
    return notice


def _page_notices(work: Work, story: Story, now: datetime) -> Iterator[Notice]:
    member, write = story.member, story.writes.last
    if write.outcome == Outcome.FAILED:
        yield _notice(Kind.RESTORE if write.text.variant == ORIGINAL else Kind.WRITE, cause=write.reason or "")
    if member.status == Status.STUCK:
        yield _notice(Kind.STUCK)
    if story.awaits_a_paste and member.status != Status.EDITED:
        yield _paste(story, write.text)
    if is_frozen(member.test) and not is_over(member):
        return  # seasonal texts and prices are what a freeze is for
    if member.status == Status.OUTDATED and changes_too_often(story):
        yield _notice(Kind.RESTLESS, stop=command_line("stop", member.test.name))
    elif member.status == Status.OUTDATED:
        yield from (_outdated(member, text, words) for text, words in outdated_challengers(story).items())
    if trouble := _trouble_when_over(story) if is_over(member) else _trouble(story):
        yield trouble
    since = awaiting_crawl_since(member)
    if since and clock.days_between(since, now) >= CRAWL_OVERDUE_DAYS and member.test.state == State.RUNNING:
        overdue = _notice(Kind.CRAWL, key=str(member.period.id))
        overdue.link = member.page.inspection_link or property_link(work.site.property)
        yield overdue


def _trouble(story: Story) -> Notice | None:
    member = story.member
    if member.status == Status.EDITED:
        return _edit(story)
    if member.status == Status.BROKEN:
        return _notice(Kind.BROKEN, cause=story.looks.why_broken)
    return _unseen(story)


def _trouble_when_over(story: Story) -> Notice | None:
    if story.member.status != Status.AWAY:
        return None
    if not story.shows_the_target:
        return _unseen(story)
    if story.looks.away_for >= TWO_WEEKLY_LOOKS and not story.wants_the_original:
        return _notice(Kind.UNCHECKED, label=LABELS[story.target.variant], cause=story.looks.why_away)
    return None


def _unseen(story: Story) -> Notice | None:
    is_long = story.looks.last.kind == Sight.UNREADABLE and story.looks.away_for >= LONG_ABSENCE
    return _notice(Kind.UNSEEN, cause=story.looks.why_away) if is_long else None


def _edit(story: Story) -> Notice:
    member = story.member
    if story.looks.has_become_another_page:
        return _notice(Kind.OTHER_PAGE, title=story.looks.last.title or "")
    if not story.shows_a_text_we_did_not_ask_for:
        return _notice(Kind.EDIT_HIDDEN)
    variant = story.looks.shown_variant
    if variant is None:
        return _notice(Kind.EDITED, text=str(story.looks.seen.snippet.only(member.fields)))
    keep = command_line("stop", member.test.name, "--keep", LABELS[variant])
    return _notice(Kind.CHOSEN, variant=called(variant), keep=keep)


def _outdated(member: Member, text: Text, words: set[str]) -> Notice:
    dropped = ", ".join(f"“{word.split()[0]}”" for word in sorted(words))
    details = {"label": LABELS[text.variant], "dropped": dropped, "text": str(text.snippet)}
    return _notice(Kind.OUTDATED, key=str(text.id), edit=_edit_command(member, text), **details)


def _edit_command(member: Member, text: Text) -> str:
    page = ["--page", member.page.url] if member.test.is_group else []
    return command_line("variant", member.test.name, "--edit", LABELS[text.variant], "TEXT", *page)


def _paste(story: Story, text: Text) -> Notice:
    member, seen = story.member, story.looks.seen.snippet
    wanted = text.snippet.over(member.original.snippet)
    fields: list[SnippetField] = [field for field in member.fields if seen[field] != wanted[field]] or member.fields
    if story.slipped and story.slipped.variant == text.variant:
        slips = "; ".join(filter(None, (difference(seen[field], wanted[field]) for field in fields)))
        details = {"label": LABELS[text.variant], "slips": slips, "edit": _edit_command(member, text)}
        notice = _notice(Kind.TYPO_BACK if text.variant == ORIGINAL else Kind.TYPO, key=str(seen), **details)
    elif fields == ["description"] and not wanted.description:
        notice = _notice(Kind.PASTE_NONE, key=str(story.writes.last.id))
    else:
        kind = Kind.PASTE_BACK if text.variant == ORIGINAL else Kind.PASTE
        notice = _notice(kind, key=str(story.writes.last.id), label=LABELS[text.variant])
    to_paste = wanted.only(member.fields)
    notice.paste_title, notice.paste = to_paste.title, to_paste.description or None
    return notice


def _tell_what_was_left(work: Work, story: Story) -> None:
    """A finished test has no to-dos for edits. What differs from its verdict is told once."""
    member, label = story.member, LABELS[story.target.variant]
    sighting = story.looks.last if story.looks.has_become_another_page else story.looks.seen
    shown = str(sighting.snippet.only(member.fields))
    if member.status == Status.EDITED and not story.wants_the_original:
        kind, details = Kind.GONE, {"label": label, "text": shown}
    elif member.status == Status.BROKEN and not story.wants_the_original:
        kind, details = Kind.GONE_BROKEN, {"label": label, "cause": story.looks.why_broken}
    elif member.status == Status.EDITED and (challenger := story.looks.shown_challenger):
        kind, details = Kind.STILL_SHOWN, {"label": LABELS[challenger.variant]}
    elif member.status == Status.EDITED and member.earlier_winners:
        kind, details = Kind.GONE_EARLIER, {"text": shown}
    else:
        return
    work.session.flush()
    work.tell(kind, details, member.test, member.page.url, key=f"period {member.period.id}")
