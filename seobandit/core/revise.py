"""Adds new versions of a page's texts when its own text changes, and fills its patterns afresh."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta

from seobandit.advice.brand import brand_pattern
from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.core.outdated import outdated_in_typed_part
from seobandit.core.periods import opening_period
from seobandit.core.publish import publisher_objection, record_found
from seobandit.core.reading import as_written
from seobandit.core.story import Story
from seobandit.core.target import is_over, target
from seobandit.core.work import Work
from seobandit.pages.changes import is_small_change, is_small_revision
from seobandit.pages.numbers import NUMBER, new_numbers, renumbered
from seobandit.pages.snippet import FIELDS, Snippet, texts_of
from seobandit.pages.text import same_text
from seobandit.publishers.protocol import Failed
from seobandit.sheets.filling import fill
from seobandit.sheets.patterns import Challenger
from seobandit.store.history import Text
from seobandit.store.sites import TitleChange
from seobandit.store.tests import Member, Test
from seobandit.words.notices import Kind

COUNTER_TITLE_TIME = timedelta(days=28)


def follow_originals(work: Work, stories: Sequence[Story]) -> None:
    """The evidence carries on. A page whose platform cannot be read waits for the next run."""
    values = restore_values(work, [story.member for story in stories if story.looks.changed_fields_under_test])
    for story in stories:
        member = story.member
        stored = values.get(member, member.original.stored)
        if isinstance(stored, Failed):
            work.problems[Kind.PUBLISHER] = {"cause": stored.reason}
        else:
            before, is_hidden = member.original.snippet, bool(story.looks.shown_challenger)
            _take_as_original(work, member, story.looks.own_text, stored, afresh=False)
            if is_hidden:
                carry_numbers(work, member, before, member.original.snippet)
            refill_patterns(work, member)


def adopt(work: Work, member: Member, snippet: Snippet, stored: str) -> None:
    """A person's text becomes the original, and the page's evidence starts afresh."""
    _take_as_original(work, member, snippet, stored, afresh=True)
    refill_patterns(work, member)
    record_found(member, member.original)
    member.periods.append(opening_period(clock.now(), crawled_at=None))
    member.drawn = ORIGINAL


def follow_challenger(work: Work, story: Story) -> None:
    member, old = story.member, story.writes.last.text
    snippet = as_written(member, story.looks.seen.snippet, old.snippet).only(texts_of(old.snippet))
    carry_numbers(work, member, old.snippet, snippet)
    new = add_version(member, old.variant, snippet, from_page=True)
    if _filled(work, member, old) == snippet:
        new.title_cell, new.description_cell = old.title_cell, old.description_cell
    record_found(member, new)
    refill_patterns(work, member)


def carry_numbers(work: Work, member: Member, before: Snippet, after: Snippet) -> None:
    """Where ours has replaced the original, nobody else can keep its prices up to date until it goes back."""
    if work.story(member).lays_over:
        return
    original = member.original
    snippet, stored = with_new_numbers(work, member, original, numbers_changed(before, after))
    if snippet != original.snippet:
        add_version(member, ORIGINAL, snippet, from_page=True).stored = stored


def numbers_changed(before: Snippet, after: Snippet) -> dict[str, str]:
    same_words = [field for field in FIELDS if is_small_change(before[field], after[field])]
    return {old: new for field in same_words for old, new in new_numbers(before[field], after[field]).items()}


def with_new_numbers(work: Work, member: Member, original: Text, changes: Mapping[str, str]) -> tuple[Snippet, str]:
    """An original's snippet and restore value."""
    texts = {str(field): renumbered(original.snippet[field], changes) for field in member.fields}
    stored, publisher = original.stored or "", work.connections.publisher_or_none
    if publisher and not member.by_hand and not publisher_objection(work, member):
        stored = publisher.rewritten(stored, lambda text: renumbered(text, changes))
    return Snippet(**texts).over(original.snippet), stored


def restore_values(work: Work, members: Sequence[Member]) -> dict[Member, str | Failed]:
    """What the platform holds now, for pages that have none of our texts."""
    objections = {member: Failed(cause) for member in members if (cause := publisher_objection(work, member))}
    urls = {member.page.url: member for member in members if not member.by_hand and member not in objections}
    try:
        found = work.connections.publisher.read(list(urls)) if urls else {}
    except (ServiceError, UserError) as error:
        found = dict.fromkeys(urls, Failed(str(error)))
    values = {urls[url]: stored if isinstance(stored, Failed) else stored.value for url, stored in found.items()}
    return dict.fromkeys(members, "") | values | objections


def add_version(
    member: Member, variant: int, snippet: Snippet, *, from_page: bool = False, afresh: bool = False
) -> Text:
    text = Text(
        variant=variant,
        at=clock.now(),
        title=snippet.title,
        description=snippet.description,
        from_page=from_page,
        afresh=afresh,
    )
    member.texts.append(text)
    if member is member.test.members[0]:
        _show_as_example(member.test, text)
    return text


def add_typed_version(member: Member, variant: int, typed: Challenger, snippet: Snippet, afresh: bool = False) -> Text:
    text = add_version(member, variant, snippet, afresh=afresh)
    text.title_cell, text.description_cell = typed.title or None, typed.description or None
    return text


def as_typed(text: Text) -> Challenger:
    return Challenger(text.title_cell or "", text.description_cell or "")


def _show_as_example(test: Test, text: Text) -> None:
    variant = test.variants[text.variant]
    variant.title = text.title if test.tests_titles else None
    variant.description = text.description


def _take_as_original(work: Work, member: Member, snippet: Snippet, stored: str | None, afresh: bool) -> None:
    if not same_text(snippet["title"], member.page.title):
        _record_new_title(work, member, snippet["title"])
    add_version(member, ORIGINAL, snippet, from_page=True, afresh=afresh).stored = stored


def refill_patterns(work: Work, member: Member) -> None:
    for variant in member.test.variants[1:]:
        old = member.text(variant.number)
        snippet = _filled(work, member, old)
        if snippet is None or snippet == old.snippet:
            continue
        if outdated_in_typed_part(member, old):
            continue  # its typed part is out of date, which the user must mend
        afresh = not is_small_revision(old.snippet, snippet)
        add_typed_version(member, variant.number, as_typed(old), snippet, afresh)
        is_in_use = target(member) == variant.number if is_over(member) else not variant.retired_at
        if is_in_use:
            details = {"label": LABELS[variant.number], "text": str(snippet)}
            month = f"{member.id} {variant.number} {clock.today():%Y-%m}"  # a counter would be news every day
            kind, key = (Kind.REFILLED, "") if afresh else (Kind.FOLLOWED, month)
            work.tell(kind, details, member.test, member.page.url, key)


def _filled(work: Work, member: Member, text: Text) -> Snippet | None:
    """None where it was not typed, or the page no longer has what its pattern needs."""
    try:
        return fill(as_typed(text), member.original.snippet, member.columns, brand_pattern(work.site_settings))
    except UserError:
        return None


def _record_new_title(work: Work, member: Member, title: str) -> None:
    page, now = member.page, clock.now()
    # "1,234 jobs in Leeds" changes daily. Starting a new baseline each time would leave nothing to learn from.
    only_numbers = same_text(re.sub(NUMBER, "", title), re.sub(NUMBER, "", page.title))
    changed_lately = page.retitled_at and now - page.retitled_at < COUNTER_TITLE_TIME
    if not (only_numbers and (changed_lately or member.tests_title)):
        before = [sighting for sighting in member.sightings if sighting.was_read and sighting.title != title]
        old_seen_at = before[-1].last_at if before else member.original.at
        work.session.add(TitleChange(page_id=page.id, old_seen_at=old_seen_at, new_seen_at=now, title=title))
        if not is_over(member):
            work.tell(Kind.TITLE, {"title": title}, member.test, page.url)
    page.title, page.retitled_at = title, now
