"""What happened around the tests: runs, users' notes, and what users must be told."""

from datetime import date, datetime

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from seobandit.store.base import Numbered
from seobandit.words.notices import Kind, Level, message_for


class Run(Numbered):
    __tablename__ = "runs"

    started_at: Mapped[datetime]
    finished_at: Mapped[datetime]
    succeeded: Mapped[bool]  # in its work on the sites
    email_failure: Mapped[str | None]


class Checkpoint(Numbered):
    """The end of a command that changed something. A copy from before that command lacks it; see progress.py."""

    __tablename__ = "checkpoints"

    token: Mapped[str]
    made_at: Mapped[datetime]


class Note(Numbered):
    """Days that a user has marked: a sale, a Google update, an outage."""

    __tablename__ = "notes"

    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id"), index=True)
    test_id: Mapped[int | None] = mapped_column(ForeignKey("tests.id"))  # None for the whole site
    first_day: Mapped[date]
    last_day: Mapped[date]
    text: Mapped[str]
    excluded: Mapped[bool]  # the days count for nobody
    made_at: Mapped[datetime]


class Notice(Numbered):
    __tablename__ = "notices"

    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id"), index=True)
    test_id: Mapped[int | None] = mapped_column(ForeignKey("tests.id"))
    level: Mapped[Level]
    kind: Mapped[Kind]
    key: Mapped[str]  # tells a lasting notice from the next one of its kind
    url: Mapped[str | None]  # the page that it is about
    details: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)  # the values that its kind's sentence takes
    paste: Mapped[str | None]  # the exact description to put on the page
    paste_title: Mapped[str | None]
    link: Mapped[str | None]  # the page in Search Console's URL Inspection
    created_at: Mapped[datetime]
    told_at: Mapped[datetime | None]  # when an email last carried it
    closed_at: Mapped[datetime | None] = mapped_column(index=True)

    @property
    def message(self) -> str:
        """Whole sentences: what happened, and what to do."""
        return message_for(self.kind, self.details)

    @property
    def to_paste(self) -> list[str]:
        """A line for each text. Where there is a title, each says which it is."""
        if self.paste_title:
            return [f"Title: {self.paste_title}", *([f"Description: {self.paste}"] if self.paste else [])]
        return [self.paste] if self.paste else []
