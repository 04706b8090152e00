"""Recognises the changes to a page that are no reason to stop: a new price, a mended typo, an early paste."""

from seobandit.basics.labels import ORIGINAL
from seobandit.core import reading
from seobandit.core.looks import SECOND_LOOK
from seobandit.core.story import Story
from seobandit.core.target import takes_turns
from seobandit.pages.changes import is_small_change, is_small_revision, likeness, numbers_and_months
from seobandit.settings.model import SnippetField
from seobandit.store.history import Sight


def original_was_corrected(story: Story) -> bool:
    """It has a new price or date or a mended typo, or the field that is not under test has changed."""
    original, seen = story.member.original, story.looks.seen
    if seen.snippet == original.snippet or seen.kind == Sight.READ_AS_EDIT:
        return False
    if seen.last_at < original.at or not story.looks.changed_fields:
        return False
    if _may_be_a_passing_change(story) and seen.last_at - seen.first_at < SECOND_LOOK:
        return False
    return all(_is_correction(story, field) for field in story.looks.changed_fields_under_test)


def ours_covers_the_correction(story: Story) -> bool:
    """Then it must come down first, so that the publisher can read the corrected text."""
    if story.member.by_hand or story.writes.original_was_sent:
        return False
    return bool(story.looks.changed_fields_under_test)


def challenger_was_corrected(story: Story) -> bool:
    """The page had it, and now has it with another price or date, or with a typo mended."""
    member, looks = story.member, story.looks
    if looks.shown or looks.seen.kind == Sight.READ_AS_EDIT:
        return False
    ours = story.writes.last.text
    if ours.variant == ORIGINAL or not story.writes.last_was_seen:
        return False
    original = member.original.snippet
    before = ours.snippet.over(original)
    seen = reading.as_written(member, looks.seen.snippet, before)
    if not all(is_small_change(before[field], seen[field]) for field in member.fields):
        return False
    # A variant may differ from the original in no more than capitals, and then either could have changed.
    like_ours = sum(likeness(seen[field], before[field]) for field in member.fields)
    like_the_original = sum(likeness(seen[field], original[field]) for field in member.fields)
    return like_ours > like_the_original


def variant_was_pasted_unasked(story: Story) -> bool:
    member, shown = story.member, story.looks.shown
    if not member.by_hand or not takes_turns(member):
        return False
    if not shown or not story.shows_a_text_we_did_not_ask_for:
        return False
    return shown is member.text(shown.variant) and not member.test.variants[shown.variant].retired_at


def _may_be_a_passing_change(story: Story) -> bool:
    """An earlier version may come from a stale cache, and other words from a maintenance page."""
    member, own_text = story.member, story.looks.own_text
    was_so_before = any(text.snippet == own_text for text in member.texts)
    return was_so_before or not is_small_revision(member.original.snippet, own_text)


def _is_correction(story: Story, field: SnippetField) -> bool:
    before, after = story.member.original.snippet[field], story.looks.own_text[field]
    if story.slipped:  # a bad paste; but a new price in the original is the page's own
        has_a_new_price = numbers_and_months(before) != numbers_and_months(after)
        if story.slipped.variant != ORIGINAL or not has_a_new_price:
            return False
    return is_small_change(before, after)
