"""What happened to a page in a test. Rows are added and never removed; core/rules.py works out what they mean."""

from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from seobandit.pages.snippet import Snippet
from seobandit.store.base import Numbered


class Text(Numbered):
    """One version of a variant on one page. The newest is in force."""

    __tablename__ = "texts"

    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), index=True)
    variant: Mapped[int]
    at: Mapped[datetime]
    # None where a challenger keeps the page's own. The original has both.
    title: Mapped[str | None]
    description: Mapped[str | None]
    # What the user typed, to be filled afresh when the page changes. None where it was not typed.
    title_cell: Mapped[str | None]
    description_cell: Mapped[str | None]
    stored: Mapped[str | None]  # the original's restore value, which only its publisher understands
    from_page: Mapped[bool] = mapped_column(default=False)  # the page's owner wrote it, and we read it there
    afresh: Mapped[bool] = mapped_column(default=False)  # the evidence for earlier versions does not carry over

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet(self.title, self.description)


class Sight(StrEnum):
    READ = auto()
    READ_AS_EDIT = auto()  # read by version 0.1, which took the text for a person's edit
    BROKEN = auto()  # a 404, a redirect, noindex: Google will not show its snippet
    UNREADABLE = auto()  # we could not see it, which says nothing about what Google sees


class Sighting(Numbered):
    """What the public page showed, on every look from `first_at` to `last_at`."""

    __tablename__ = "sightings"

    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), index=True)
    first_at: Mapped[datetime]
    last_at: Mapped[datetime]
    kind: Mapped[Sight]
    title: Mapped[str | None]
    description: Mapped[str | None]
    reason: Mapped[str | None]  # why it is broken or unreadable; completes "the page ..."

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet(self.title, self.description)

    @property
    def was_read(self) -> bool:
        return self.kind in (Sight.READ, Sight.READ_AS_EDIT)


class Outcome(StrEnum):
    DONE = auto()
    ASKED = auto()  # the user was asked to paste it
    FAILED = auto()
    REFUSED = auto()  # the platform holds a person's text, so it was left alone
    FOUND = auto()  # the page had it without us
    HANDED_OVER = auto()  # the page had it without us, and the user has said that we may replace it


class Write(Numbered):
    """A text that we meant a page to have. It is stored before the publisher is called."""

    __tablename__ = "writes"

    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), index=True)
    text_id: Mapped[int] = mapped_column(ForeignKey("texts.id"), index=True)
    intended_at: Mapped[datetime]
    done_at: Mapped[datetime | None]  # with the next, None until the publisher has answered
    outcome: Mapped[Outcome | None]
    reason: Mapped[str | None]  # why it failed
    is_rollback: Mapped[bool] = mapped_column(default=False)  # a restore, because the write before never appeared

    text: Mapped[Text] = relationship()


class Instruction(StrEnum):
    PAUSE = auto()
    RESUME = auto()
    FREEZE = auto()
    THAW = auto()
    KEEP = auto()  # a verdict, or `stop`: this variant is to stay
    LEAVE = auto()  # one page is out of its group for good


class Order(Numbered):
    """What a user, a freeze or a verdict has told a test to do."""

    __tablename__ = "orders"

    test_id: Mapped[int] = mapped_column(ForeignKey("tests.id"), index=True)
    member_id: Mapped[int | None] = mapped_column(ForeignKey("members.id"), index=True)  # None for every page
    at: Mapped[datetime]
    instruction: Mapped[Instruction]
    variant: Mapped[int | None]
