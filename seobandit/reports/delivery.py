"""Puts the emails that are due in the outbox, then empties it."""

import logging
from collections.abc import Sequence
from email.message import EmailMessage
from itertools import count

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.long_work import batches
from seobandit.reports import mail
from seobandit.reports.due import letters_due, local_day, stored_sites
from seobandit.settings.model import EmailSettings, Settings, SiteSettings
from seobandit.store.journal import Notice
from seobandit.store.outbox import Audience, Email, LastDigest
from seobandit.store.sites import Site
from seobandit.words.notices import LASTING
lazy from seobandit.reports.compose import compose, subject_of

RETRY_DAYS = 7  # for an address that keeps deferring an email that the others got

log = logging.getLogger(__name__)


def deliver(
    session: Session, settings: Settings, sites: list[SiteSettings], dry_run: bool, at_once: bool = False
) -> None:
    """The caller holds the lock "mail". `at_once` sends the team's digest even if it is not due."""
    stored = stored_sites(session, sites)
    if dry_run:
        for letter in letters_due(session, settings, stored):
            log.info("Would email the %s: %s", letter.audience, subject_of(session, settings, letter))
        return
    try:
        _take_back_unsent(session, {site.id for site in stored})
        now = clock.now()
        for letter in letters_due(session, settings, stored, at_once):
            session.add(email := compose(session, settings, letter, now))
            session.flush()
            session.expire(email)  # a hundred clients' reports need not be in memory together
            for notice in letter.told:
                notice.told_at = now
                if notice.level not in LASTING:
                    notice.closed_at = now
    except Exception:
        session.rollback()
        raise
    session.commit()
    if unsent := session.scalars(select(Email).order_by(Email.id)).all():
        if settings.email:
            _send(session, settings, settings.email, unsent)
        else:
            _write(session, settings, unsent)


def send_now(session: Session, settings: Settings, email: Email) -> None:
    """Past the outbox: the user is watching, and can try again."""
    assert settings.email
    with mail.connect(settings.email) as server:
        refused = mail.send(server, _message(session, settings, settings.email, email))
    if reached := _reached(email, refused):
        log.info("Emailed %s: %s", ", ".join(reached), email.subject)
    if refused:
        raise ServiceError(mail.explain_refusals(refused, retried=False))


def _message(session: Session, settings: Settings, account: EmailSettings, email: Email) -> EmailMessage:
    message = mail.build(account, email.recipients, email.subject, email.text, email.html, email.report, email.sheets)
    if email.audience == Audience.CLIENTS:
        site = settings.site(session.get_one(Site, email.site_ids[0]).property)
        message["Reply-To"] = [mail.address(to) for to in settings.team_of(site)]
    return message


def _reached(email: Email, refused: mail.Refusals) -> list[str]:
    return [to for to in email.recipients if mail.address(to).addr_spec not in refused]


def _take_back_unsent(session: Session, site_ids: set[int]) -> None:
    """So that one fresh email carries their news and today's."""
    for email in session.scalars(select(Email).where(~Email.partly_sent)).all():
        if not site_ids.issuperset(email.site_ids):
            continue
        for ids in batches(email.notice_ids):
            for notice in session.scalars(select(Notice).where(Notice.id.in_(ids))):
                notice.told_at = None
                if notice.level not in LASTING:
                    notice.closed_at = None
        session.delete(email)
    session.flush()


def _send(session: Session, settings: Settings, account: EmailSettings, unsent: Sequence[Email]) -> None:
    problems = []
    for email in unsent:
        message = _message(session, settings, account, email)
        session.expire(email, ["text", "html", "report", "sheets"])
        connected = False
        try:
            with mail.connect(account) as server:
                connected = True
                refused = mail.send(server, message)
        except (ServiceError, UserError) as error:
            problems.append(f"{error} The next run sends what is waiting.")
            if connected:
                continue
            break  # the others would wait for the same server
        if refused:
            problems.append(mail.explain_refusals(refused, retried=True))
        if reached := _reached(email, refused):
            log.info("Emailed %s: %s", ", ".join(reached), email.subject)
        if reached or email.partly_sent:
            deferred = [to for to, (code, _) in refused.items() if code < 500]
            has_waited_long_enough = (clock.now() - email.composed_at).days >= RETRY_DAYS
            _mark_sent(session, email, [] if has_waited_long_enough else deferred)
    if problems:
        raise ServiceError(" ".join(dict.fromkeys(problems)))


def _write(session: Session, settings: Settings, unsent: Sequence[Email]) -> None:
    folder = settings.folder / "emails"
    for email in unsent:
        whose = f"-clients-{email.site_ids[0]}" if email.audience == Audience.CLIENTS else ""
        stem = f"{local_day(email.composed_at, settings)}{whose}"
        paths = (folder / (f"{stem}_{number}.html" if number > 1 else f"{stem}.html") for number in count(1))
        path = next(path for path in paths if not path.exists())
        try:
            folder.mkdir(exist_ok=True)
            if email.report:
                path.with_suffix(".report.html").write_bytes(email.report)
            for name, sheet in (email.sheets or {}).items():
                path.with_suffix(f".{name}").write_bytes(sheet.encode(mail.SHEET_ENCODING))
            path.write_text(email.html, encoding="utf-8")
        except OSError as error:
            raise ServiceError(f"Cannot write {path}: {error.strerror}. The next run tries again.") from error
        log.info("The settings have no [email] section, so the email is in %s", path)
        _mark_sent(session, email, [])


def _mark_sent(session: Session, email: Email, deferred: list[str]) -> None:
    if not email.partly_sent:  # it may have waited for days, and an automatic round counts its week from here
        for ids in batches(email.notice_ids):
            session.execute(update(Notice).where(Notice.id.in_(ids)).values(told_at=clock.now()))
    if email.is_digest and not email.partly_sent:
        for site_id in email.site_ids:
            last = session.merge(LastDigest(site_id=site_id, audience=email.audience, composed_at=email.composed_at))
            last.counted_to = email.counted_to or last.counted_to
    if deferred:
        email.recipients, email.partly_sent = deferred, True
    else:
        session.delete(email)
    session.commit()
