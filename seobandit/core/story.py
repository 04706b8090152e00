"""Answers the rules' questions from a page's texts, sightings, writes and orders, with no clock and no session."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from seobandit.basics.labels import ORIGINAL
from seobandit.core import reading
from seobandit.core.outdated import outdated_in
from seobandit.core.target import is_over, latest, orders_for, takes_turns, target
from seobandit.pages.changes import is_small_change, is_small_revision, likeness, numbers_and_months
from seobandit.pages.snippet import FIELDS, Snippet, texts_of
from seobandit.settings.model import SnippetField
from seobandit.store.history import Instruction, Outcome, Sight, Sighting, Text, Write
from seobandit.store.tests import Member

SECOND_LOOK = timedelta(hours=20)  # a maintenance page or a stale cache seldom lasts from one day's run to the next
LONG_ABSENCE = timedelta(days=2, hours=20)  # three daily runs, whatever their hour
LATE_PASTE = timedelta(days=28)  # how long a paste may yet come after it was called off
FORTNIGHT = timedelta(days=14)
TOO_MANY_CHANGES = 4  # in a fortnight
ON_THE_PAGE_ALREADY = (Outcome.FOUND, Outcome.HANDED_OVER)
SENT = (Outcome.DONE, Outcome.ASKED, Outcome.FOUND)


@dataclass
class Story:
    """Make a new one after adding a fact: its answers are cached."""

    member: Member
    patience_hours: float  # how long caches and deploys may keep a write off the public page
    lays_over: bool  # whether the page's own text stays beneath ours

    # What should be on the page

    @cached_property
    def target(self) -> Text:
        return self.member.text(target(self.member))

    @property
    def wants_the_original(self) -> bool:
        return self.target.variant == ORIGINAL

    @cached_property
    def outdated_challengers(self) -> dict[Text, set[str]]:
        """Of those that may yet go onto the page, each with what it should no longer say."""
        member = self.member
        if len(member.texts) == len(member.test.variants):
            return {}  # no text has ever changed
        if is_over(member):
            texts = [] if self.wants_the_original else [self.target]
        else:
            texts = [member.text(variant.number) for variant in member.test.variants[1:] if not variant.retired_at]
        found = {text: outdated_in(member, text) for text in texts}
        return {text: words for text, words in found.items() if words}

    @property
    def changes_too_often(self) -> bool:
        """It has a counter, say. Ours would step aside at each change, or need pasting again."""
        member, since = self.member, self.last_look.last_at - FORTNIGHT
        if len(member.texts) < len(member.test.variants) + TOO_MANY_CHANGES:
            return False
        if is_over(member) and self.wants_the_original:
            return False
        if self.lays_over:
            watched = [ORIGINAL]
        else:
            watched = [
                variant.number for variant in member.test.variants[1:] if member.by_hand and not variant.retired_at
            ]
        return any(self._changes_since(variant, since) >= TOO_MANY_CHANGES for variant in watched)

    # What the page has shown

    @property
    def last_look(self) -> Sighting:
        return self.member.sightings[-1]

    @cached_property
    def seen(self) -> Sighting:
        """The latest sighting of the page itself: not an error, and not some other page."""
        return next(sighting for sighting in reversed(self.member.sightings) if self._is_the_page(sighting))

    @cached_property
    def shown(self) -> Text | None:
        """The text of the test that the page last showed; None for any other."""
        return reading.which_text(self.member, self.seen.snippet)

    @property
    def why_broken(self) -> str:
        """Completes "the page ...". Empty unless its latest answer was that of a broken page."""
        answers = (sighting for sighting in reversed(self.member.sightings) if sighting.kind != Sight.UNREADABLE)
        return next(answers).reason or ""

    @property
    def is_broken(self) -> bool:
        return bool(self.why_broken)

    @property
    def why_away(self) -> str:
        """Completes "the page ...", with a full stop."""
        look = self.last_look
        return f"{(look.reason or f'shows another page, “{look.title}”').rstrip('.')}."

    @property
    def is_away(self) -> bool:
        return self.last_look is not self.seen

    @property
    def away_for(self) -> timedelta:
        return self.last_look.last_at - self.seen.last_at

    @property
    def has_become_another_page(self) -> bool:
        look = self.last_look
        return self.is_away and look.was_read and look.last_at - look.first_at >= LONG_ABSENCE

    @property
    def shows_the_target(self) -> bool:
        return self.shows(self.target)

    @cached_property
    def shows_a_text_we_did_not_ask_for(self) -> bool:
        return not self._is_accounted_for(self.seen)

    @property
    def has_shown_an_edit_twice(self) -> bool:
        if not self.shows_a_text_we_did_not_ask_for:
            return False
        return self.seen.kind == Sight.READ_AS_EDIT or self.seen.last_at - self._strange_since >= SECOND_LOOK

    @property
    def shows_half_of_ours(self) -> bool:
        """Of a variant with a title and a description."""
        ours = self.last_write.text
        if ours.variant == ORIGINAL or self.is_away:
            return False
        return any(
            reading.shows_field(self.member, field, self.seen.snippet, ours.snippet) for field in texts_of(ours.snippet)
        )

    @cached_property
    def slipped(self) -> Text | None:
        """The text that was awaited, if the page shows it mistyped or cut short."""
        return None if self.shown else self._slip_in(self.seen)

    def shows(self, text: Text, sighting: Sighting | None = None) -> bool:
        """In that sighting, or else in the latest of the page itself."""
        shown = self._shown_in(sighting or self.seen)
        return shown is not None and reading.same_version(self.member, shown, text)

    def last_showed(self, variant: int | None) -> datetime | None:
        for sighting in reversed(self.member.sightings):
            if (shown := self._shown_in(sighting)) and shown.variant == variant:
                return sighting.last_at
        return None

    @property
    def text_to_adopt(self) -> Snippet | None:
        """What the page shows now, if that is none of the test's texts."""
        if self.has_become_another_page:
            return self.last_look.snippet
        is_in_the_test = self.shown and self.member.variant_of(self.shown) is not None
        return None if self.is_away or is_in_the_test else self.pages_own

    # Changes that are no reason to stop

    @cached_property
    def pages_own(self) -> Snippet:
        return reading.pages_own(self.member, self.seen.snippet)

    @property
    def original_was_corrected(self) -> bool:
        """It has a new price or date or a mended typo, or the field that is not under test has changed."""
        member, seen = self.member, self.seen
        if seen.snippet == member.original.snippet or seen.kind == Sight.READ_AS_EDIT:
            return False
        if seen.last_at < member.original.at or not self._changed_fields:
            return False
        if self._may_be_a_passing_change and seen.last_at - seen.first_at < SECOND_LOOK:
            return False
        return all(self._is_correction(field) for field in self._changed_fields if field in member.fields)

    @property
    def own_text_under_test_changed(self) -> bool:
        return any(field in self.member.fields for field in self._changed_fields)

    @property
    def ours_covers_the_correction(self) -> bool:
        """Then it must come down first, so that the publisher can read the corrected text."""
        return self.own_text_under_test_changed and not self.member.by_hand and not self.original_was_sent

    @property
    def challenger_was_corrected(self) -> bool:
        """The page had it, and now has it with another price or date, or with a typo mended."""
        member, write = self.member, self.last_write
        if self.shown or self.seen.kind == Sight.READ_AS_EDIT or write.text.variant == ORIGINAL:
            return False
        if not self.was_seen(write):
            return False
        original = member.original.snippet
        before = write.text.snippet.over(original)
        seen = reading.as_written(member, self.seen.snippet, before)
        if not all(is_small_change(before[field], seen[field]) for field in member.fields):
            return False
        # A variant may differ from the original in no more than capitals, and then either could have changed.
        return (
            sum(
                likeness(seen[field], before[field]) - likeness(seen[field], original[field]) for field in member.fields
            )
            > 0
        )

    @property
    def variant_was_pasted_unasked(self) -> bool:
        member, shown = self.member, self.shown
        if not (member.by_hand and shown and self.shows_a_text_we_did_not_ask_for and takes_turns(member)):
            return False
        return shown is member.text(shown.variant) and not member.test.variants[shown.variant].retired_at

    # What we have written

    @property
    def last_write(self) -> Write:
        return self.member.writes[-1]

    @property
    def target_was_sent(self) -> bool:
        if self.wants_the_original and not self.member.by_hand:
            return self.original_was_sent
        write = self.last_write
        if write.outcome not in SENT or not reading.same_version(self.member, write.text, self.target):
            return False
        pasted_over_since = self.member.by_hand and self.was_seen(write) and not self.shows_the_target
        return not pasted_over_since

    @property
    def original_was_sent(self) -> bool:
        """A refused restore counts: it found nothing of ours to take down."""
        write = self.last_write
        is_original = self.member.variant_of(write.text) == ORIGINAL
        return is_original and write.outcome in (*SENT, Outcome.REFUSED)

    @property
    def restore_has_missed(self) -> bool:
        """The test is over and its restore went through, yet the page has never stopped showing what we had written."""
        if self.member.by_hand or not is_over(self.member) or not self.wants_the_original:
            return False
        restore = self.last_write
        if restore.text.variant != ORIGINAL or restore.outcome != Outcome.DONE or self.was_seen(restore):
            return False
        challengers = [write for write in self.member.writes if write.text.variant != ORIGINAL]
        if not challengers or challengers[-1].outcome != Outcome.DONE:
            return False
        return self.shows(challengers[-1].text) and self.seen.first_at < restore.intended_at

    @property
    def platform_holds_an_edit(self) -> bool:
        """It refused our last write. That stands until the original is seen to be back."""
        write = self.last_write
        if write.outcome != Outcome.REFUSED:
            return False
        if write.text.variant != ORIGINAL or not self.shows(self.member.original):
            return True
        return self.seen.first_at < write.intended_at

    @property
    def write_is_overdue(self) -> bool:
        """A challenger has had its time, and the page has been given a fair chance to show it."""
        write = self.last_write
        if write.outcome != Outcome.DONE or write.text.variant == ORIGINAL or self.was_seen(write):
            return False
        if self.is_away:
            return self.last_look.last_at - max(write.intended_at, self.seen.last_at) > LONG_ABSENCE
        if self.shows_a_text_we_did_not_ask_for and not self.has_shown_an_edit_twice:
            return False
        return self._has_had_its_time(write)

    @property
    def was_rolled_back(self) -> bool:
        if not self.last_write.is_rollback or (is_over(self.member) and self.wants_the_original):
            return False
        resume = latest(orders_for(self.member), Instruction.RESUME)
        return resume is None or resume.at < self.last_write.intended_at

    @property
    def awaits_a_paste(self) -> bool:
        write = self.last_write
        if write.outcome != Outcome.ASKED or self.was_seen(write):
            return False
        return write.text.variant == ORIGINAL or (self.target_was_sent and not self.is_broken)

    @property
    def a_change_may_yet_appear(self) -> bool:
        """A late paste or deploy could still bring a text that was never seen."""
        unseen_before = len(self.member.writes) > 1 and not self._was_seen_between(*self.member.writes[-2:])
        return unseen_before or not self.was_seen(self.last_write)

    @property
    def may_show_ours_garbled(self) -> bool:
        """A challenger went out and was never recognised, and caches may still hold it."""
        if self.last_write.outcome == Outcome.REFUSED:
            return False
        challengers = [write for write in self._writes_that_may_show if write.text.variant != ORIGINAL]
        return any(write.outcome == Outcome.DONE and not self.was_seen(write) for write in challengers)

    @property
    def ours_on_the_platform(self) -> list[Text]:
        """What a write may replace: our last write that went through, and any attempt since."""
        texts = []
        for write in reversed(self.member.writes):
            is_restore = write.text.variant == ORIGINAL and write.outcome != Outcome.HANDED_OVER
            if not is_restore:
                texts.append(write.text)
            if write.outcome == Outcome.DONE or (is_restore and write.outcome == Outcome.REFUSED):
                break
        return texts

    def was_seen(self, write: Write) -> bool:
        if write.outcome in ON_THE_PAGE_ALREADY:
            return True
        for sighting in reversed(self.member.sightings):
            if sighting.last_at < write.intended_at:
                break
            if self.shows(write.text, sighting):
                return write.outcome in (Outcome.DONE, Outcome.ASKED, Outcome.REFUSED)
        return False

    # The details

    def _is_the_page(self, sighting: Sighting) -> bool:
        is_first = sighting is self.member.sightings[0]
        return is_first or (sighting.was_read and not reading.is_another_page(self.member, sighting))

    def _shown_in(self, sighting: Sighting) -> Text | None:
        if sighting is self.seen:
            return self.shown
        return reading.which_text(self.member, sighting.snippet) if self._is_the_page(sighting) else None

    def _is_accounted_for(self, sighting: Sighting) -> bool:
        writes = [*self._writes_that_may_show, *self._pastes_called_off(sighting)]
        if any(self.shows(text, sighting) for text in [self.target, *(write.text for write in writes)]):
            return True
        is_known = reading.which_text(self.member, sighting.snippet) is not None
        return not is_known and self._slip_in(sighting) is not None

    @cached_property
    def _writes_that_may_show(self) -> list[Write]:
        """Back to the last one that was seen: until then, caches may serve any of them."""
        writes = []
        for write in reversed(self.member.writes):
            writes.append(write)
            if self.was_seen(write) or (write.text.variant == ORIGINAL and self._has_had_its_time(write)):
                break
        return writes

    def _pastes_called_off(self, sighting: Sighting) -> list[Write]:
        """Those that were never made in time, and may be made late."""
        return [
            write
            for write, following in pairwise(self.member.writes)
            if write.outcome == Outcome.ASKED
            and sighting.first_at - following.intended_at < LATE_PASTE
            and not self._was_seen_between(write, following)
        ]

    def _was_seen_between(self, write: Write, following: Write) -> bool:
        return any(
            self.shows(write.text, sighting)
            for sighting in self.member.sightings
            if sighting.last_at >= write.intended_at and sighting.first_at <= following.intended_at
        )

    def _slip_in(self, sighting: Sighting) -> Text | None:
        member = self.member
        for write in self._writes_that_may_show:
            is_restore = write.text.variant == ORIGINAL
            if self.was_seen(write) or (is_restore and not member.by_hand):
                continue  # a publisher's restore types nothing, so it cannot mistype
            is_a_last_choice = is_over(member) and write is self.last_write
            if is_a_last_choice and sighting.last_at - sighting.first_at > LATE_PASTE:
                continue  # nobody has corrected it, so it was meant
            others = [text for text in member.texts if not reading.same_version(member, text, write.text)]
            if reading.is_slip(member, sighting.snippet, write.text, others):
                return write.text
        return None

    @property
    def _strange_since(self) -> datetime:
        since = self.seen.first_at
        for sighting in reversed(self.member.sightings):
            if sighting.first_at < since and self._is_the_page(sighting):
                if sighting.last_at < self.last_write.intended_at or self._is_accounted_for(sighting):
                    break
                since = sighting.first_at
        return since

    def _changes_since(self, variant: int, since: datetime) -> int:
        """In the fields under test."""
        versions = [text for text in self.member.texts if text.variant == variant]
        fields = self.member.fields
        return sum(
            new.at > since and new.snippet.only(fields) != old.snippet.only(fields) for old, new in pairwise(versions)
        )

    @cached_property
    def _changed_fields(self) -> list[SnippetField]:
        return [field for field in FIELDS if self.pages_own[field] != self.member.original.snippet[field]]

    @property
    def _may_be_a_passing_change(self) -> bool:
        """An earlier version may come from a stale cache, and other words from a maintenance page."""
        was_so_before = any(text.snippet == self.pages_own for text in self.member.texts)
        return was_so_before or not is_small_revision(self.member.original.snippet, self.pages_own)

    def _is_correction(self, field: SnippetField) -> bool:
        before, after = self.member.original.snippet[field], self.pages_own[field]
        if self.slipped and (
            self.slipped.variant != ORIGINAL or numbers_and_months(before) == numbers_and_months(after)
        ):
            return False  # a bad paste; but a new price in the original is the page's own
        return is_small_change(before, after)

    def _has_had_its_time(self, write: Write) -> bool:
        if write.done_at is None or write.outcome == Outcome.FAILED:
            return False
        return (self.seen.last_at - write.done_at) / timedelta(hours=1) > self.patience_hours
