"""The report: one HTML file that needs nothing else."""

from dataclasses import replace
from pathlib import Path

from sqlalchemy.orm import Session

from seobandit.basics.errors import UserError
from seobandit.reports.briefing import Briefing, make_briefing
from seobandit.reports.due import stored_sites
from seobandit.reports.exhibits import gather_exhibits
from seobandit.reports.loading import in_full, load_standings, on_sites
from seobandit.reports.standing import by_importance
from seobandit.reports.tally import add_up
from seobandit.reports.templates import Templates
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store.queries import open_notices
from seobandit.store.tests import Test
from seobandit.words.language import ENGLISH, speaking

NO_TESTS = "There is no test to report on yet. Start one with `seobandit add`."


def render_report(
    session: Session, settings: Settings, briefing: Briefing, templates: Templates, charts: int, complete: bool = False
) -> str:
    """New verdicts come in full. The first `charts` tests have charts, and the rest a table."""
    briefing = replace(briefing, period=None)
    ranked = briefing.verdicts + by_importance(briefing.under_way + briefing.finished)
    cards = in_full(session, ranked[: max(charts, len(briefing.verdicts))])
    return templates.render(
        "report/report.html",
        briefing=briefing,
        cards={test.id: test for test in cards},
        evidence=gather_exhibits(session, settings, ranked[:charts]),
        total=len(ranked),
        complete=complete,
        room=None,
    )


def write_report(
    session: Session,
    settings: Settings,
    sites: list[SiteSettings],
    path: Path,
    charts: int,
    for_clients: bool = False,
    only: Test | None = None,
) -> int:
    """Returns the number of tests in it."""
    stored = [only.site] if only else stored_sites(session, sites)
    notices = open_notices(session, [site.id for site in stored])
    if only:
        notices = [notice for notice in notices if notice.test_id in (None, only.id)]
    which = Test.id == only.id if only else on_sites(stored)
    if not (tests := load_standings(session, which)):
        raise UserError(NO_TESTS)
    with speaking(settings.site(stored[0].property).language if for_clients else ENGLISH):
        tally = add_up(tests, [] if only else stored)
        briefing = make_briefing(session, settings, stored, tests, tally, notices, notices, for_clients=for_clients)
        html = render_report(session, settings, briefing, Templates(settings.report.templates), charts, complete=True)
    save_text(path, html)
    return len(tests)


def save_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
