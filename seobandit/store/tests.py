"""Tests, their variants and their pages. A test of one page is a group of one."""

from datetime import date, datetime
from enum import StrEnum, auto
from typing import Any, NotRequired, TypedDict

from sqlalchemy import JSON, ColumnElement, ForeignKey
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.pages.changes import is_small_revision
from seobandit.pages.snippet import Snippet
from seobandit.settings.model import SnippetField
from seobandit.store.base import Base, Numbered
from seobandit.store.history import Order, Sighting, Text, Write
from seobandit.store.sites import Page, Site


class State(StrEnum):
    RUNNING = auto()
    PAUSED = auto()
    FINISHED = auto()


class Ending(StrEnum):
    """A finished test's verdict."""

    WINNER = auto()
    ORIGINAL = auto()
    INCONCLUSIVE = auto()
    STOPPED = auto()


class Status(StrEnum):
    """Where a page stands; see core/rules.py."""

    LIVE = auto()  # it shows the text that it should
    AWAITED = auto()  # a change is on its way
    AWAY = auto()  # it could not be read, or some other page answered
    STRANGE = auto()  # it showed a text that we did not ask for, but only once
    CORRECTED = auto()  # it showed a harmless change, such as a new price, which is being taken in
    BROKEN = auto()  # a 404, a redirect, noindex
    EDITED = auto()  # a person's text is on it
    STUCK = auto()  # a change never appeared, and was rolled back
    OUTDATED = auto()  # a challenger holds a number or words that the page has dropped, or keeps dropping


OUT_OF_PLAY = (Status.BROKEN, Status.EDITED, Status.STUCK, Status.OUTDATED)


class VariantFigures(TypedDict):
    days: int  # with the next three, raw totals of the days credited to it
    impressions: int
    clicks: int
    position: float | None
    alpha: float
    beta: float
    p_best: float
    lift: float
    lift_low: float
    lift_high: float
    seen: NotRequired[float]  # for titles, the parts of the lift: in impressions,
    clicked: NotRequired[float]  # and in clicks for each impression


class Figures(TypedDict):
    days: int  # with the next two, everything read for the test
    impressions: int
    clicks: int
    monthly_clicks: float  # what the test's pages get with their original descriptions
    variants: list[VariantFigures]


class Outlook(TypedDict):
    """The forecast made at the start, for one size of lift."""

    lift: float
    chance: float  # of a verdict by the deadline
    weeks: float | None


class Variant(Base):
    __tablename__ = "variants"

    test_id: Mapped[int] = mapped_column(ForeignKey("tests.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    # Its text on the test's first page, as an example. Each page's own is in Member.texts.
    title: Mapped[str | None]
    description: Mapped[str | None]
    pattern: Mapped[str | None]  # as typed, where it has placeholders
    idea: Mapped[str | None]
    source: Mapped[str | None]  # what drafted it; None where a person typed it
    retired_at: Mapped[datetime | None]
    harmful: Mapped[bool] = mapped_column(default=False)

    @property
    def label(self) -> str:
        return LABELS[self.number]

    @property
    def snippet(self) -> Snippet:
        return Snippet(self.title, self.description)


class Period(Numbered):
    """For the statistics, a change of a page's variant: intended, then confirmed on the page, then crawled."""

    __tablename__ = "periods"

    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), index=True)
    variant: Mapped[int | None]  # None for a text that is not in the test, or a broken page
    opening: Mapped[bool] = mapped_column(default=False)  # what `add` or `resume` found; earlier periods are void
    started_at: Mapped[datetime]
    unchanged_until: Mapped[datetime]  # Google is known not to have had the change up to here
    confirmed_at: Mapped[datetime | None]
    crawled_at: Mapped[datetime | None]
    crawl_assumed: Mapped[bool] = mapped_column(default=False)  # a stated wait stood in for URL Inspection


class Member(Numbered):
    """A page in a test."""

    __tablename__ = "members"

    test_id: Mapped[int] = mapped_column(ForeignKey("tests.id"), index=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), index=True)
    cells: Mapped[list[str]]  # the challengers as they were typed, so that a second import is recognised
    columns: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)  # what its patterns are filled from
    tests_title: Mapped[bool]  # with the next, the fields that we may write
    tests_description: Mapped[bool]
    publisher: Mapped[str]  # the kind that its test began with
    is_permanent: Mapped[bool] = mapped_column(default=False)  # its winner has moved into the site's own fields
    resource: Mapped[str]
    drawn: Mapped[int] = mapped_column(default=ORIGINAL)  # the variant of its latest draw
    drawn_at: Mapped[datetime | None]
    draws: Mapped[int] = mapped_column(default=0)
    released: Mapped[bool] = mapped_column(default=False)  # a later test has the page

    # What the rules last said, kept so that readers need not load the history. Never an input to the rules.
    status: Mapped[Status] = mapped_column(default=Status.LIVE)
    target: Mapped[int] = mapped_column(default=ORIGINAL)  # the variant that should be on the page
    live: Mapped[int | None]  # the variant that is; None for another text, or a broken page
    check_at: Mapped[datetime | None] = mapped_column(index=True)  # once finished; None with nothing left to watch

    test: Mapped[Test] = relationship(back_populates="members")
    page: Mapped[Page] = relationship(lazy="joined", innerjoin=True)
    texts: Mapped[list[Text]] = relationship(order_by=Text.id, lazy="selectin")
    sightings: Mapped[list[Sighting]] = relationship(order_by=Sighting.id)  # with the next, see queries.WITH_HISTORY
    writes: Mapped[list[Write]] = relationship(order_by=Write.id)
    periods: Mapped[list[Period]] = relationship(order_by=Period.id, lazy="selectin")
    rounds: Mapped[list[Member]] = relationship(  # all of its page's, itself included
        primaryjoin="foreign(Member.page_id) == remote(Member.page_id)",
        order_by="Member.id",
        uselist=True,
        viewonly=True,
    )

    def text(self, variant: int) -> Text:
        """The version that is in force."""
        return next(text for text in reversed(self.texts) if text.variant == variant)

    @property
    def original(self) -> Text:
        return self.text(ORIGINAL)

    @property
    def fields(self) -> list[SnippetField]:
        """Those under test."""
        tested: dict[SnippetField, bool] = {"title": self.tests_title, "description": self.tests_description}
        return [field for field, is_tested in tested.items() if is_tested]

    @hybrid_property
    def by_hand(self) -> bool:
        """Only a person can change its text."""
        return bool(self.publisher == "manual" or self.is_permanent)

    @by_hand.inplace.expression
    @classmethod
    def _by_hand_in_a_query(cls) -> ColumnElement[bool]:
        return (cls.publisher == "manual") | cls.is_permanent

    @property
    def period(self) -> Period:
        return self.periods[-1]

    @property
    def counted_periods(self) -> list[Period]:
        return self.periods[max(index for index, period in enumerate(self.periods) if period.opening) :]

    @property
    def earlier_winners(self) -> list[Member]:
        """The page's earlier rounds that left a challenger on it."""
        return [own for own in self.rounds if own.id < self.id and own.live == own.target != ORIGINAL]

    def variant_of(self, text: Text) -> int | None:
        """None for a version whose variant has been reworded since, so that it is no longer in the test."""
        later = self.texts[self.texts.index(text) + 1 :]
        was_reworded = any(newer.afresh and newer.variant == text.variant for newer in later)
        if was_reworded and not is_small_revision(text.snippet, self.text(text.variant).snippet):
            return None
        return text.variant

    def credited_variant(self, period: Period) -> int | None:
        """The variant whose evidence a period adds to."""
        if not period.variant or not any(text.afresh for text in self.texts):
            return period.variant
        versions = [text for text in self.texts if text.variant == period.variant]
        by_then = [text for text in versions if text.at <= period.started_at]
        return self.variant_of(by_then[-1] if by_then else versions[0])


class Pause(Numbered):
    __tablename__ = "pauses"

    test_id: Mapped[int] = mapped_column(ForeignKey("tests.id"), index=True)
    started_at: Mapped[datetime]
    ended_at: Mapped[datetime | None]


class Test(Numbered):
    __tablename__ = "tests"

    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id"), index=True)
    name: Mapped[str]
    is_group: Mapped[bool]
    tests_titles: Mapped[bool] = mapped_column(default=False)  # then it is judged on clicks
    follows_id: Mapped[int | None] = mapped_column(ForeignKey("tests.id"))  # its first page's previous round
    state: Mapped[State] = mapped_column(default=State.RUNNING)  # a record: its orders and its pages decide
    started_at: Mapped[datetime]  # moves when the evidence starts afresh
    deadline_days: Mapped[int]
    forecast: Mapped[list[Outlook]] = mapped_column(JSON, default=list)

    # The last run's beliefs: a record, never an input. With a verdict they are final.
    figures: Mapped[Figures] = mapped_column(JSON, default=dict)
    last_day: Mapped[date | None]  # the newest day in the figures
    leader: Mapped[int] = mapped_column(default=0)  # once finished, the variant that stays
    verdict: Mapped[Ending | None]
    verdict_for: Mapped[int | None]  # the variant that it named; `stop` may withdraw that later
    finished_at: Mapped[datetime | None]
    likelihood: Mapped[dict[str, Any] | None] = mapped_column(JSON)  # a cache; see store/evidence.py

    site: Mapped[Site] = relationship()
    variants: Mapped[list[Variant]] = relationship(order_by=Variant.number, lazy="selectin")
    members: Mapped[list[Member]] = relationship(back_populates="test", order_by=Member.id, lazy="selectin")
    pauses: Mapped[list[Pause]] = relationship(order_by=Pause.id, lazy="selectin")
    orders: Mapped[list[Order]] = relationship(order_by=Order.id, lazy="selectin")

    @property
    def finished(self) -> bool:
        return self.finished_at is not None

    @property
    def active_challengers(self) -> list[int]:
        """The numbers of those that have not been retired."""
        return [variant.number for variant in self.variants[1:] if not variant.retired_at]


class Decision(Numbered):
    """A draw, with the chances behind it."""

    __tablename__ = "decisions"

    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), index=True)
    made_at: Mapped[datetime]
    variant: Mapped[int]
    chances: Mapped[list[float]]  # by variant number


class Snapshot(Base):
    """One day's P(best), for the charts."""

    __tablename__ = "snapshots"

    test_id: Mapped[int] = mapped_column(ForeignKey("tests.id"), primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    p_best: Mapped[list[float]]
