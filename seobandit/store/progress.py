"""A file beside the settings that says how far the database had got, so that a lost or older one is noticed."""

import json
import uuid
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from sqlalchemy import func, inspect, select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.labels import ORIGINAL
from seobandit.pages.snippet import Snippet
from seobandit.settings.model import Settings
from seobandit.store.history import Instruction, Order, Text
from seobandit.store.journal import Checkpoint
from seobandit.store.sites import Page, Site
from seobandit.store.tests import Member, Test


class KnownTest(TypedDict):
    """What must outlive the database: the user's last word, and what to put back."""

    id: int
    site: str
    name: str
    paused: bool
    kept: int | None  # the variant that stays, once it has finished
    originals: dict[str, str]  # by URL, while it is under way


@dataclass(frozen=True)
class Progress:
    token: str  # of the last checkpoint
    day: date
    tests: list[KnownTest]


def file_of(settings: Settings) -> Path:
    return settings.file.with_suffix(".progress")


def read(settings: Settings) -> Progress | None:
    """None where nothing is known that could be lost."""
    try:
        saved = json.loads(file_of(settings).read_bytes())
        return Progress(saved["token"], date.fromisoformat(saved["day"]), saved["tests"]) if saved["tests"] else None
    except FileNotFoundError, ValueError, KeyError, TypeError:  # the next command writes it afresh
        return None


def is_reached(session: Session, last: Progress) -> bool:
    """A database that has gone further, as on another computer, has reached it too."""
    if not inspect(session.connection()).has_table(Checkpoint.__tablename__):
        return False
    return session.scalar(select(Checkpoint.id).filter_by(token=last.token)) is not None


def record(settings: Settings, session: Session) -> None:
    """The database is written first, so that a command that is killed never leaves the file ahead of it."""
    token = uuid.uuid4().hex
    saved = {"token": token, "day": clock.today().isoformat(), "tests": _known_tests(session)}
    session.add(Checkpoint(token=token, made_at=clock.now()))
    session.commit()
    with TemporaryDirectory(dir=settings.folder) as folder:
        draft = Path(folder, "draft")
        draft.write_text(json.dumps(saved), encoding="utf-8")
        draft.replace(file_of(settings))


def _known_tests(session: Session) -> list[KnownTest]:
    holds = select(func.max(Order.id)).where(Order.instruction.in_([Instruction.PAUSE, Instruction.RESUME]))
    last_holds = select(Order.test_id).where(Order.id.in_(holds.group_by(Order.test_id)))
    paused = set(session.scalars(last_holds.where(Order.instruction == Instruction.PAUSE)))
    rows = session.execute(select(Test.id, Site.property, Test.name, Test.finished_at, Test.leader).join(Site))
    tests = {
        id: KnownTest(id=id, site=site, name=name, paused=id in paused, kept=leader if ended else None, originals={})
        for id, site, name, ended, leader in rows
    }
    texts = select(Member.test_id, Page.url, Member.tests_title, Text.title, Text.description).select_from(Text)
    originals = texts.join(Member).join(Page).join(Member.test).where(Text.variant == ORIGINAL)
    under_way = originals.where(Test.finished_at.is_(None), Test.id <= max(tests, default=0)).order_by(Text.id)
    for test_id, url, with_title, title, description in session.execute(under_way):
        tests[test_id]["originals"][url] = str(Snippet(title if with_title else None, description))
    return list(tests.values())
