"""report and export."""

from datetime import date, datetime
from pathlib import Path

import click

from seobandit.basics.errors import UserError
from seobandit.cli.common import DAY, command, say, settings, site_option
from seobandit.words.wording import count
lazy from seobandit.reports.delivery import deliver
lazy from seobandit.reports.due import Days
lazy from seobandit.reports.export import export_csv
lazy from seobandit.reports.on_request import send_period, write_period
lazy from seobandit.reports.report import write_report
lazy from seobandit.settings.model import Settings, SiteSettings
lazy from seobandit.store.database import open_database
lazy from seobandit.store.queries import find_test

REPORT_FILE = Path("seobandit-report.html")


@command
@click.argument("name", required=False)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help=f"The file.  [default: {REPORT_FILE}]")
@click.option("--send", is_flag=True, help="Email your digest now; or, with --from, that page to the site's clients.")
@click.option("--client", is_flag=True, help="One site's results, in its language: no to-dos and no failures.")
@click.option("--from", "first", type=DAY, metavar="DATE", help="Write one page for clients, on a period.")
@click.option("--to", "last", type=DAY, metavar="DATE", help="The period's last day.  [default: today]")
@click.option("--charts", type=click.IntRange(0), default=200, show_default=True, help="How many tests get charts.")
@site_option
def report(
    name: str | None,
    out: Path | None,
    send: bool,
    client: bool,
    first: datetime | None,
    last: datetime | None,
    charts: int,
    site: str | None,
) -> None:
    """Write an HTML report with charts, or send the email now.

    The report holds every test, or the one named. With --from, it is one page on what that period earned.

    \b
    Example:
      seobandit report --out report.html
      seobandit report --client --site example.com --from 2026-10-01 --to 2026-12-31
      seobandit report --send
    """
    chosen = settings()
    sites = chosen.sites_named(site)
    if last and not first:
        raise UserError("--to needs --from, the period's first day.")
    if first and name:
        raise UserError("The page on a period covers a whole site, so it takes no NAME.")
    if send and not first and (name or client):
        raise UserError("--send emails your own digest of all tests. To email clients, add --from DATE and no NAME.")
    if send and not chosen.email:
        raise UserError("--send needs an [email] section in the settings. `seobandit report` writes a file instead.")
    if (client or first) and not name and len(sites) > 1:
        raise UserError("A client's report shows one site. Name it with --site.")
    path = out if send else out or REPORT_FILE
    if first:
        _on_a_period(chosen, sites[0], first.date(), last.date() if last else date.max, path, send)
    else:
        _on_every_test(chosen, sites, name, client, charts, path, send)


def _on_a_period(chosen: Settings, site: SiteSettings, first: date, last: date, path: Path | None, send: bool) -> None:
    with open_database(chosen, create=False) as database, database.session() as session:
        if path:
            write_period(session, chosen, site, Days(first, last), path)
            say(f"Wrote {path}")
        if send:
            send_period(session, chosen, site, Days(first, last))


def _on_every_test(
    chosen: Settings,
    sites: list[SiteSettings],
    name: str | None,
    client: bool,
    charts: int,
    path: Path | None,
    send: bool,
) -> None:
    with open_database(chosen, create=False) as database:
        if path:
            with database.session() as session:
                only = find_test(session, name, [each.property for each in sites]) if name else None
                tests = write_report(session, chosen, sites, path, charts, client, only)
            say(f"Wrote {count(tests, 'test')} to {path}")
        if send:
            with database.lock("mail"), database.session() as session:
                deliver(session, chosen, sites, dry_run=False, at_once=True)


@command
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default="export", show_default=True, help="The folder."
)
@site_option
def export(out: Path, site: str | None) -> None:
    """Write all the data as CSV files for Excel.

    \b
    Example:
      seobandit export --out export
    """
    chosen = settings()
    with open_database(chosen, create=False) as database, database.session() as session:
        for path in export_csv(session, chosen, chosen.sites_named(site), out):
            say(f"Wrote {path}")
