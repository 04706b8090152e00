"""`run`."""

import click

from seobandit.cli.common import command, config_path, finish, settings, site_option
from seobandit.words.wording import count
lazy from seobandit.daily.alarm import load_or_alarm
lazy from seobandit.daily.run import RunSummary, run_sites


@command
@click.option("--dry-run", is_flag=True, help="Show each change, and make none.")
@site_option
def run(dry_run: bool, site: str | None) -> None:
    """Do one day's work: collect, learn, decide, publish, report.

    It is safe to repeat.

    \b
    Example:
      seobandit run --dry-run
    """
    summary = run_sites(settings() if dry_run else load_or_alarm(config_path()), site, dry_run)
    finish(lines_of(summary, dry_run), summary.failures)


def lines_of(summary: RunSummary, dry_run: bool) -> list[str]:
    pastes = f", {len(summary.pastes):,} to paste" if summary.pastes else ""
    return [
        *(f"{'Would change' if dry_run else 'Changing'} {change}" for change in summary.changes),
        *(f"{'Would ask you to paste' if dry_run else 'To paste'} on {paste}" for paste in summary.pastes),
        *(f"{'Would finish' if dry_run else 'Finished'} {verdict}" for verdict in summary.verdicts),
        *(f"{'Would start' if dry_run else 'Started'} a drafted test of {name}" for name in summary.rounds),
        f"{count(summary.tests, 'test')}, {count(len(summary.changes), 'change')}{pastes}, "
        f"{count(len(summary.verdicts), 'verdict')}.{' This was a dry run: nothing changed.' if dry_run else ''}",
    ]
