"""What a page's sightings say: whether it is there, and which of its test's texts it shows."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from seobandit.basics.labels import ORIGINAL
from seobandit.core import reading
from seobandit.pages.snippet import FIELDS, Snippet
from seobandit.settings.model import SnippetField
from seobandit.store.history import Sight, Sighting, Text
from seobandit.store.tests import Member

SECOND_LOOK = timedelta(hours=20)  # a maintenance page or a stale cache seldom lasts from one day's run to the next
LONG_ABSENCE = timedelta(days=2, hours=20)  # three daily runs, whatever their hour


@dataclass
class Looks:
    member: Member

    @property
    def last(self) -> Sighting:
        return self.member.sightings[-1]

    @cached_property
    def seen(self) -> Sighting:
        """The latest sighting of the page itself: not an error, and not some other page."""
        return next(sighting for sighting in reversed(self.member.sightings) if self.is_the_page(sighting))

    def is_the_page(self, sighting: Sighting) -> bool:
        if sighting is self.member.sightings[0]:
            return True
        return sighting.was_read and not reading.is_another_page(self.member, sighting)

    # Whether it is there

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
        reason = self.last.reason or f"shows another page, “{self.last.title}”"
        return f"{reason.rstrip('.')}."

    @property
    def is_away(self) -> bool:
        return self.last is not self.seen

    @property
    def away_for(self) -> timedelta:
        return self.last.last_at - self.seen.last_at

    @property
    def has_become_another_page(self) -> bool:
        shows_another_page = self.is_away and self.last.was_read
        return shows_another_page and self.last.last_at - self.last.first_at >= LONG_ABSENCE

    # Which text it shows

    @cached_property
    def shown(self) -> Text | None:
        """The text of the test that the page last showed; None for any other."""
        return reading.recognise(self.member, self.seen.snippet)

    @property
    def shown_variant(self) -> int | None:
        """None for a text that is not in the test, or is no longer."""
        return self.member.variant_of(self.shown) if self.shown else None

    @property
    def shown_challenger(self) -> Text | None:
        return self.shown if self.shown and self.shown.variant != ORIGINAL else None

    def shows(self, text: Text, sighting: Sighting | None = None) -> bool:
        """In that sighting, or else in the latest of the page itself."""
        shown = self._shown_in(sighting or self.seen)
        return shown is not None and reading.same_version(self.member, shown, text)

    def last_showed(self, variant: int | None) -> datetime | None:
        for sighting in reversed(self.member.sightings):
            if (shown := self._shown_in(sighting)) and shown.variant == variant:
                return sighting.last_at
        return None

    def _shown_in(self, sighting: Sighting) -> Text | None:
        if sighting is self.seen:
            return self.shown
        return reading.recognise(self.member, sighting.snippet) if self.is_the_page(sighting) else None

    # Its own text

    @cached_property
    def own_text(self) -> Snippet:
        return reading.own_text(self.member, self.seen.snippet)

    @cached_property
    def changed_fields(self) -> list[SnippetField]:
        """Those in which its own text is not the original."""
        original = self.member.original.snippet
        return [field for field in FIELDS if self.own_text[field] != original[field]]

    @property
    def changed_fields_under_test(self) -> list[SnippetField]:
        return [field for field in self.changed_fields if field in self.member.fields]

    @property
    def text_to_adopt(self) -> Snippet | None:
        """What the page shows now, if that is none of the test's texts."""
        if self.has_become_another_page:
            return self.last.snippet
        if self.is_away or self.shown_variant is not None:
            return None
        return self.own_text
