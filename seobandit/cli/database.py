"""`copy-database` and `recover`."""

from pathlib import Path

import click

from seobandit.cli.common import command, config_path, finish, say, settings, typed_text
from seobandit.words.wording import count
lazy from seobandit.experiments.recover import recover_database, sweep
lazy from seobandit.settings.edit import editing
lazy from seobandit.store.copy import copy_to


@command
@click.argument("target")
@click.option("--use", is_flag=True, help="Then change `database` in the settings to the copy.")
def copy_database(target: str, use: bool) -> None:
    """Copy the whole database to an empty one.

    TARGET is a PostgreSQL address or an SQLite file. Tests that are under way carry on in the copy.

    \b
    Example:
      seobandit copy-database postgresql://user@host/name --use
      seobandit copy-database sqlite:///home-again.db
    """
    rows = copy_to(settings(), target)
    say(f"Copied {count(rows, 'row')} to {target}.")
    if not use:
        say("The settings still name the old database. To carry on in the copy, change `database` in them.")
        return
    with editing(config_path()) as document:
        document["database"] = target
    say("The settings now name the copy. The old database is left as it was, and is no longer used.")


@command
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--withdraw", is_flag=True, help="Remove the overrides that no test owns.")
@click.option("--page", "pages", multiple=True, type=typed_text, metavar="URL", help="Only this page's override.")
def recover(file: Path | None, withdraw: bool, pages: tuple[str, ...]) -> None:
    """Carry on from a copy of the database.

    It puts back the newest copy, or FILE, and squares it with what the pages show. Then it lists the overrides that no
    test owns. Only --withdraw changes a page.

    \b
    Example:
      seobandit recover
      seobandit recover backups/seobandit-monday.db
    """
    chosen = settings()
    finish(recover_database(chosen, file).lines, [])
    result = sweep(chosen, withdraw, pages)
    finish(result.lines, result.failures)
