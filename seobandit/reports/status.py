"""What `status` shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from seobandit.reports.loading import in_full, load_standings
from seobandit.reports.standing import Standing, as_json
from seobandit.settings.model import Settings
from seobandit.store.database import open_database
from seobandit.store.journal import Notice, Run
from seobandit.store.learned import ideas_of, worth_of
from seobandit.store.queries import find_test, of_sites
from seobandit.store.sites import Site
from seobandit.store.tests import Test
from seobandit.words.notices import LASTING


@dataclass(frozen=True)
class Overview:
    standings: list[Standing]  # in full, if one was named
    sites: Sequence[Site]  # those of the tests
    notices: list[str]
    last_successful_run: datetime | None
    email_failure: str | None  # of the latest run

    def as_json(self) -> str:
        sites = [
            {"property": site.property, "worth": worth_of(site)._asdict(), "ideas": ideas_of(site)}
            for site in self.sites
        ]
        when = self.last_successful_run and self.last_successful_run.isoformat()
        return as_json(self.standings, sites=sites, last_successful_run=when, email_failure=self.email_failure)


def read_status(settings: Settings, name: str | None, site: str | None) -> Overview:
    properties = settings.properties_named(site)
    with open_database(settings, create=False) as database, database.session() as session:
        chosen = Test.id == find_test(session, name, properties).id if name else of_sites(properties)
        standings = load_standings(session, chosen)
        their_sites = {test.site_id for test in standings}
        return Overview(
            standings=in_full(session, standings) if name else standings,
            sites=session.scalars(select(Site).where(Site.id.in_(their_sites)).order_by(Site.id)).all(),
            notices=_notices(session, chosen),
            last_successful_run=session.scalar(select(func.max(Run.finished_at)).where(Run.succeeded)),
            email_failure=session.scalar(select(Run.email_failure).order_by(Run.id.desc()).limit(1)),
        )


def _notices(session: Session, chosen: ColumnElement[bool]) -> list[str]:
    of_the_tests = Notice.test_id.in_(select(Test.id).where(chosen))
    of_their_sites = Notice.test_id.is_(None) & Notice.site_id.in_(select(Test.site_id).where(chosen))
    rows = select(func.coalesce(Notice.url, Site.property), Notice).select_from(Notice).join(Site)
    standing = rows.where(Notice.closed_at.is_(None), Notice.level.in_(LASTING), of_the_tests | of_their_sites)
    return [
        "\n  ".join([f"{place}: {notice.message}", *notice.to_paste])
        for place, notice in session.execute(standing.order_by(Notice.id))
    ]
