"""Sets what a page should have beside what was written and what was seen, with no clock and no session."""

from datetime import datetime
from functools import cached_property

from seobandit.basics.labels import ORIGINAL
from seobandit.core import reading
from seobandit.core.looks import LONG_ABSENCE, SECOND_LOOK, Looks
from seobandit.core.target import is_over, latest, orders_for, target
from seobandit.core.writes import LATE_PASTE, SENT, Writes
from seobandit.pages.snippet import texts_of
from seobandit.store.history import Instruction, Outcome, Sight, Sighting, Text
from seobandit.store.tests import Member


class Story:
    """Make a new one after adding a fact: its answers are cached."""

    def __init__(self, member: Member, patience_hours: float, lays_over: bool) -> None:
        self.member = member
        self.looks = Looks(member)
        self.writes = Writes(member, self.looks, patience_hours)
        self.lays_over = lays_over  # whether the page's own text stays beneath ours

    # What should be on the page

    @cached_property
    def target(self) -> Text:
        return self.member.text(target(self.member))

    @property
    def wants_the_original(self) -> bool:
        return self.target.variant == ORIGINAL

    @property
    def ends_on_the_original(self) -> bool:
        return is_over(self.member) and self.wants_the_original

    @property
    def shows_the_target(self) -> bool:
        return self.looks.shows(self.target)

    @property
    def target_was_sent(self) -> bool:
        if self.wants_the_original and not self.member.by_hand:
            return self.writes.original_was_sent
        write = self.writes.last
        if write.outcome not in SENT or not reading.same_version(self.member, write.text, self.target):
            return False
        pasted_over_since = self.member.by_hand and self.writes.last_was_seen and not self.shows_the_target
        return not pasted_over_since

    # Whether it is late

    @property
    def awaits_a_paste(self) -> bool:
        write = self.writes.last
        if write.outcome != Outcome.ASKED or self.writes.last_was_seen:
            return False
        return write.text.variant == ORIGINAL or (self.target_was_sent and not self.looks.is_broken)

    @property
    def write_is_overdue(self) -> bool:
        """A challenger has had its time, and the page has been given a fair chance to show it."""
        write, looks = self.writes.last, self.looks
        if write.outcome != Outcome.DONE or write.text.variant == ORIGINAL or self.writes.last_was_seen:
            return False
        if looks.is_away:
            return looks.last.last_at - max(write.intended_at, looks.seen.last_at) > LONG_ABSENCE
        if self.shows_a_text_we_did_not_ask_for and not self.has_shown_an_edit_twice:
            return False
        return self.writes.has_had_its_time(write)

    @property
    def was_rolled_back(self) -> bool:
        if not self.writes.last.is_rollback or self.ends_on_the_original:
            return False
        resume = latest(orders_for(self.member), Instruction.RESUME)
        return resume is None or resume.at < self.writes.last.intended_at

    # Whether somebody else has changed it

    @cached_property
    def shows_a_text_we_did_not_ask_for(self) -> bool:
        return not self._is_accounted_for(self.looks.seen)

    @property
    def may_have_a_persons_text(self) -> bool:
        """On the public page, or behind a cache."""
        return self.shows_a_text_we_did_not_ask_for or self.writes.platform_holds_an_edit

    @property
    def has_shown_an_edit_twice(self) -> bool:
        if not self.shows_a_text_we_did_not_ask_for:
            return False
        seen = self.looks.seen
        return seen.kind == Sight.READ_AS_EDIT or seen.last_at - self._strange_since >= SECOND_LOOK

    @property
    def shows_half_of_ours(self) -> bool:
        """Of a variant with a title and a description."""
        ours, seen = self.writes.last.text, self.looks.seen.snippet
        if ours.variant == ORIGINAL or self.looks.is_away:
            return False
        return any(reading.shows_field(self.member, field, seen, ours.snippet) for field in texts_of(ours.snippet))

    @cached_property
    def slipped(self) -> Text | None:
        """The text that was awaited, if the page shows it mistyped or cut short."""
        return None if self.looks.shown else self._slip_in(self.looks.seen)

    def _is_accounted_for(self, sighting: Sighting) -> bool:
        if self.looks.shows(self.target, sighting):
            return True
        writes = [*self.writes.that_may_show, *self.writes.pastes_called_off(sighting)]
        if any(self.looks.shows(write.text, sighting) for write in writes):
            return True
        is_known = reading.recognise(self.member, sighting.snippet) is not None
        return not is_known and self._slip_in(sighting) is not None

    def _slip_in(self, sighting: Sighting) -> Text | None:
        member = self.member
        for write in self.writes.that_may_show:
            if self.writes.was_seen(write):
                continue
            if write.text.variant == ORIGINAL and not member.by_hand:
                continue  # a publisher's restore types nothing, so it cannot mistype
            is_a_last_choice = is_over(member) and write is self.writes.last
            if is_a_last_choice and sighting.last_at - sighting.first_at > LATE_PASTE:
                continue  # nobody has corrected it, so it was meant
            others = [text for text in member.texts if not reading.same_version(member, text, write.text)]
            if reading.is_slip(member, sighting.snippet, write.text, others):
                return write.text
        return None

    @property
    def _strange_since(self) -> datetime:
        since = self.looks.seen.first_at
        for sighting in reversed(self.member.sightings):
            if sighting.first_at < since and self.looks.is_the_page(sighting):
                if sighting.last_at < self.writes.last.intended_at or self._is_accounted_for(sighting):
                    break
                since = sighting.first_at
        return since
