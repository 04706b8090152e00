"""What became of the texts that a page was meant to get: which went through, and which were seen."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise

from seobandit.basics.labels import ORIGINAL
from seobandit.core.looks import Looks
from seobandit.store.history import Outcome, Sighting, Text, Write
from seobandit.store.tests import Member

LATE_PASTE = timedelta(days=28)  # how long a paste may yet come after it was called off
ON_THE_PAGE_ALREADY = (Outcome.FOUND, Outcome.HANDED_OVER)
SENT = (Outcome.DONE, Outcome.ASKED, Outcome.FOUND)


@dataclass
class Writes:
    member: Member
    looks: Looks
    patience_hours: float  # how long caches and deploys may keep a write off the public page

    @property
    def last(self) -> Write:
        return self.member.writes[-1]

    # What the platform holds

    @property
    def original_was_sent(self) -> bool:
        """A refused restore counts: it found nothing of ours to take down."""
        is_original = self.member.variant_of(self.last.text) == ORIGINAL
        return is_original and self.last.outcome in (*SENT, Outcome.REFUSED)

    @property
    def platform_holds_an_edit(self) -> bool:
        """It refused our last write. That stands until the original is seen to be back."""
        if self.last.outcome != Outcome.REFUSED:
            return False
        if self.last.text.variant != ORIGINAL or not self.looks.shows(self.member.original):
            return True
        return self.looks.seen.first_at < self.last.intended_at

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

    # What has reached the page

    def was_seen(self, write: Write) -> bool:
        if write.outcome in ON_THE_PAGE_ALREADY:
            return True
        for sighting in reversed(self.member.sightings):
            if sighting.last_at < write.intended_at:
                break
            if self.looks.shows(write.text, sighting):
                return write.outcome in (Outcome.DONE, Outcome.ASKED, Outcome.REFUSED)
        return False

    @property
    def last_was_seen(self) -> bool:
        return self.was_seen(self.last)

    def has_had_its_time(self, write: Write) -> bool:
        if write.done_at is None or write.outcome == Outcome.FAILED:
            return False
        return (self.looks.seen.last_at - write.done_at) / timedelta(hours=1) > self.patience_hours

    @property
    def restore_has_missed(self) -> bool:
        """It went through, yet the page has never stopped showing the challenger that it was to replace."""
        restore = self.last
        if restore.text.variant != ORIGINAL or restore.outcome != Outcome.DONE or self.was_seen(restore):
            return False
        challengers = [write for write in self.member.writes if write.text.variant != ORIGINAL]
        if not challengers or challengers[-1].outcome not in (Outcome.DONE, Outcome.HANDED_OVER):
            return False
        return self.looks.shows(challengers[-1].text) and self.looks.seen.first_at < restore.intended_at

    # What may yet reach it

    @cached_property
    def that_may_show(self) -> list[Write]:
        """Back to the last one that was seen: until then, caches may serve any of them."""
        writes = []
        for write in reversed(self.member.writes):
            writes.append(write)
            if self.was_seen(write):
                break
            if write.text.variant == ORIGINAL and self.has_had_its_time(write):
                break
        return writes

    def pastes_called_off(self, sighting: Sighting) -> list[Write]:
        """Those that were never made in time, and may be made late."""
        return [
            write
            for write, following in pairwise(self.member.writes)
            if write.outcome == Outcome.ASKED
            and sighting.first_at - following.intended_at < LATE_PASTE
            and not self._was_seen_between(write, following)
        ]

    @property
    def a_change_may_yet_appear(self) -> bool:
        """A late paste or deploy could still bring a text that was never seen."""
        if not self.last_was_seen:
            return True
        return len(self.member.writes) > 1 and not self._was_seen_between(*self.member.writes[-2:])

    @property
    def may_show_ours_garbled(self) -> bool:
        """A challenger went out and was never recognised, and caches may still hold it."""
        if self.last.outcome == Outcome.REFUSED:
            return False
        challengers = [write for write in self.that_may_show if write.text.variant != ORIGINAL]
        return any(write.outcome == Outcome.DONE and not self.was_seen(write) for write in challengers)

    def _was_seen_between(self, write: Write, following: Write) -> bool:
        return any(
            self.looks.shows(write.text, sighting)
            for sighting in self.member.sightings
            if sighting.last_at >= write.intended_at and sighting.first_at <= following.intended_at
        )
