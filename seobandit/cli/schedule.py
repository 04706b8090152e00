"""`schedule`."""

import logging
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import click

from seobandit.basics.errors import in_words
from seobandit.cli.common import CONTROL_CHARACTERS, command, config_path, finish, say, settings
from seobandit.cli.run import lines_of
lazy from seobandit.daily.alarm import load_or_alarm
lazy from seobandit.daily.run import run_sites
lazy from seobandit.scheduling import install as installing
lazy from seobandit.scheduling.github import obstacles, workflow
lazy from seobandit.scheduling.stay_up import run_daily
lazy from seobandit.scheduling.unattended import open_log, wait_for_network

log = logging.getLogger(__name__)


@command
@click.option("--install", is_flag=True, help="Set up the daily run with this computer's own scheduler.")
@click.option("--remove", is_flag=True, help="Undo --install.")
@click.option(
    "--print",
    "scheduler",
    type=click.Choice(["systemd", "launchd", "windows", "github"], case_sensitive=False),
    help="Show the file for that scheduler, and change nothing.",
)
@click.option("--once", is_flag=True, help="What the scheduler starts: wait for the network, run, and write the log.")
def schedule(install: bool, remove: bool, scheduler: str | None, once: bool) -> None:
    """Have seobandit run every day.

    The time is [schedule] in the settings, and a run that was missed is made up. With no option, this command
    stays up and does the runs itself.

    \b
    Example:
      seobandit schedule --install
      seobandit schedule --print github
    """
    if sum([install, remove, bool(scheduler), once]) > 1:
        raise click.UsageError("Give only one of --install, --remove, --print and --once.")
    config = config_path()
    if install:
        finish(installing.install(config), [])
    elif remove:
        say(installing.remove(config))
    elif scheduler == "github":
        _print_workflow(config)
    elif scheduler:
        click.echo(installing.definition(config, scheduler).encode(), nl=False)
    elif once:
        _run_into_log(config)
    else:
        _stay_up(config)


def _print_workflow(config: Path) -> None:
    loaded = settings()
    click.echo(workflow(config, loaded).encode(), nl=False)
    for obstacle in obstacles(loaded):
        say(obstacle, problem=True)


def _stay_up(config: Path) -> None:
    run_daily(settings(), lambda: _run_unattended(config, say))


def _run_into_log(config: Path) -> None:
    with closing(open_log(config)) as handler:
        logging.basicConfig(handlers=[handler], force=True)
        log.info("Starting the daily run.")
        succeeded = _run_unattended(config, lambda line, _: log.info("%s", line.translate(CONTROL_CHARACTERS)))
    click.get_current_context().exit(0 if succeeded else 1)


def _run_unattended(config: Path, tell: Callable[[str, bool], None]) -> bool:
    """`tell` takes a line, and whether it is a problem. Returns whether all went well."""
    try:
        loaded = load_or_alarm(config)
        wait_for_network(loaded)
        summary = run_sites(loaded)
    except Exception as error:  # tomorrow's run may go better
        log.error("The run failed. %s", in_words(error))
        return False
    for line in lines_of(summary, dry_run=False):
        tell(line, False)
    for failure in summary.failures:
        tell(failure, True)
    return not summary.failures
