"""The one page on a period, when a user asks for it."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.reports.compose import compose, page_of
from seobandit.reports.delivery import send_now
from seobandit.reports.due import Days, Letter, letter_on_period
from seobandit.reports.report import NO_TESTS, save_text
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store.sites import Site
from seobandit.store.tests import Test
from seobandit.words.wording import long_date


def write_period(session: Session, settings: Settings, site: SiteSettings, days: Days, path: Path) -> None:
    save_text(path, page_of(session, settings, _letter(session, settings, site, days)))


def send_period(session: Session, settings: Settings, site: SiteSettings, days: Days) -> None:
    if not site.clients:
        raise UserError(f"{site.property} has no `clients` in the settings. Add their addresses, or leave out --send.")
    send_now(session, settings, compose(session, settings, _letter(session, settings, site, days), clock.now()))


def _letter(session: Session, settings: Settings, site: SiteSettings, days: Days) -> Letter:
    if days.first > clock.today():
        raise UserError(f"{long_date(days.first)} has not come yet. Give an earlier --from.")
    if days.last < days.first:
        raise UserError("--to is before --from.")
    first_test = select(Test).join(Site).where(Site.property == site.property).order_by(Test.started_at).limit(1)
    if not (test := session.scalar(first_test)):
        raise UserError(NO_TESTS)
    if days.last < (began := clock.pacific_day(test.started_at)):
        raise UserError(f"The first test of {site.property} began on {long_date(began)}, after that period.")
    return letter_on_period(session, settings, test.site, Days(days.first, min(days.last, clock.today())))
