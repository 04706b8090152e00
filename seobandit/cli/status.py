"""`status`."""

import click

from seobandit.cli.common import command, say, settings, site_option
lazy from seobandit.cli.standings import print_headlines, print_in_full, print_sites, print_standings
lazy from seobandit.core.timeline import page_history
lazy from seobandit.reports.status import read_status

TESTS_IN_FULL = 20


@command
@click.argument("name", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--page", metavar="URL", help="The page of a group whose history to show.")
@site_option
def status(name: str | None, as_json: bool, page: str | None, site: str | None) -> None:
    """Show where tests stand, from the database alone.

    NAME is any unique part of a test's URL or group name. With it, you also see its texts, which one is on the
    page, when to expect a verdict, and every text that the page has had.

    \b
    Example:
      seobandit status
      seobandit status shoes --json
    """
    loaded = settings()
    found = read_status(loaded, name, site)
    if as_json:
        say(found.as_json())
        return
    if not found.standings:
        say("There are no tests yet. `seobandit suggest` finds pages worth testing.")
    elif name:
        print_in_full(found.standings[0])
        say("\n".join(["", *page_history(loaded, name, site, page), ""]))
    elif len(found.standings) <= TESTS_IN_FULL:
        print_standings(found.standings)
    else:
        print_headlines(found.standings)
    if not name:
        print_sites(found.sites)
    for line in found.notices:
        say(line)
    when = f"{found.last_successful_run.astimezone():%Y-%m-%d %H:%M}" if found.last_successful_run else "never"
    say(f"Last successful run: {when}")
    if found.email_failure:
        say(f"The last run could not send its email. {found.email_failure}")
