"""Words a letter as an email that is small enough not to be clipped."""

import binascii
import logging
from dataclasses import dataclass, replace
from datetime import datetime

import css_inline
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.reports.briefing import Briefing, make_briefing
from seobandit.reports.due import RECENT, Letter
from seobandit.reports.loading import in_full, load_standings, on_sites
from seobandit.reports.pastes import paste_sheets
from seobandit.reports.period import report_on_period
from seobandit.reports.report import render_report
from seobandit.reports.standing import Standing
from seobandit.reports.tally import add_up
from seobandit.reports.templates import TemplateFault, Templates
from seobandit.settings.model import Settings
from seobandit.store.outbox import Audience, Email
from seobandit.words.language import ENGLISH, speaking

HTML_BYTES = 78_000  # as sent; Gmail clips an email near 100 KB
CHARTS_ATTACHED = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Room:
    """How much of each thing an email shows."""

    cards: int  # verdicts in full
    lines: int  # further tests, in a line each
    entries: int  # notices of one kind


# Tried in turn. What needs the reader keeps its room longest.
ROOMS = [Room(5, 30, 60), Room(3, 12, 60), Room(3, 8, 20), Room(2, 6, 8), Room(1, 4, 3), Room(0, 2, 1), Room(0, 0, 0)]


def subject_of(session: Session, settings: Settings, letter: Letter) -> str:
    with speaking(_language(settings, letter)):
        return _subject(_briefing(session, settings, letter), Templates(settings.report.templates))


def page_of(session: Session, settings: Settings, letter: Letter) -> str:
    """A letter to clients, as a file of its own."""
    with speaking(_language(settings, letter)):
        values = _values(_briefing(session, settings, letter), [], ROOMS[0])
        return Templates(settings.report.templates).render("email/body.html", **values)


def compose(session: Session, settings: Settings, letter: Letter, now: datetime) -> Email:
    email = Email(
        audience=letter.audience,
        site_ids=[site.id for site in letter.sites],
        notice_ids=[notice.id for notice in letter.told],
        is_digest=letter.is_digest,
        composed_at=now,
        recipients=letter.recipients,
    )
    with speaking(_language(settings, letter)):
        briefing = _briefing(session, settings, letter)
        if briefing.period and briefing.period.extra:
            email.counted_to = briefing.period.days.last
        if not briefing.for_clients and (letter.is_digest or any(notice.to_paste for notice in letter.told)):
            email.sheets = paste_sheets(letter.notices, briefing.sites)
        try:
            _fill_in(email, session, settings, briefing, Templates(settings.report.templates), "")
        except TemplateFault as fault:  # nobody watches a run, so the email itself must say so
            log.warning("%s The built-in templates were used.", fault)
            _fill_in(email, session, settings, briefing, Templates(None), "" if briefing.for_clients else str(fault))
    return email


def _language(settings: Settings, letter: Letter) -> str:
    return settings.site(letter.sites[0].property).language if letter.audience == Audience.CLIENTS else ENGLISH


def _briefing(session: Session, settings: Settings, letter: Letter) -> Briefing:
    for_clients, new, lately = letter.audience == Audience.CLIENTS, set(letter.verdict_ids), clock.now() - RECENT

    def is_shown(test: Standing) -> bool:
        is_current = not test.finished_at or test.finished_at > lately
        return test.id in new or (is_current and (letter.is_digest or for_clients))

    tests = load_standings(session, on_sites(letter.sites))
    shown, tally = list(filter(is_shown, tests)), add_up(tests, letter.sites)
    briefing = make_briefing(
        session, settings, letter.sites, shown, tally, letter.notices, letter.told, letter.verdict_ids, for_clients
    )
    if not letter.days:
        return briefing
    period = report_on_period(session, settings, letter.sites[0], letter.days, tests, briefing.verdicts)
    return replace(briefing, period=period)


def _fill_in(
    email: Email, session: Session, settings: Settings, briefing: Briefing, templates: Templates, fault: str
) -> None:
    cards = in_full(session, briefing.verdicts[: ROOMS[0].cards])
    for room in ROOMS:
        attached = _needs_the_report(briefing, room)
        values = _values(briefing, cards, room) | {"attached": attached, "sheets": email.sheets or {}, "fault": fault}
        email.html = css_inline.inline(templates.render("email/body.html", **values), minify_css=True)
        if len(binascii.b2a_qp(email.html.replace("\n", "\r\n").encode())) <= HTML_BYTES:
            break
    email.subject = _subject(briefing, templates)
    email.text = templates.render("email/body.txt", **values)
    if attached:
        email.report = render_report(session, settings, briefing, templates, CHARTS_ATTACHED).encode()


def _values(briefing: Briefing, cards: list[Standing], room: Room) -> dict[str, object]:
    cards = cards[: room.cards]
    rest = briefing.verdicts[len(cards) :] + briefing.under_way
    return {
        "briefing": briefing,
        "cards": {test.id: test for test in cards},
        "listed": {test.id for test in rest[: room.lines]},
        "room": room.entries,
        "attached": False,
        "sheets": {},
        "fault": "",
    }


def _needs_the_report(briefing: Briefing, room: Room) -> bool:
    """It has figures to show, or the email has left something out."""
    if briefing.verdicts or any(test.measured for test in briefing.under_way) or len(briefing.under_way) > room.lines:
        return True
    return any(len(topic.shown(room.entries)) < len(topic.notices) for topic in briefing.topics + briefing.caveats)


def _subject(briefing: Briefing, templates: Templates) -> str:
    return " ".join(templates.render("email/subject.txt", briefing=briefing).split())
