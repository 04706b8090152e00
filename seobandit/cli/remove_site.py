"""`remove-site`."""

from pathlib import Path

import click

from seobandit.cli.common import command, finish, settings
lazy from seobandit.experiments.remove_site import close_site


@command
@click.argument("site")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The folder.  [default: the site's name]")
@click.option("--withdraw", is_flag=True, help="First stop its tests, and take its winners down.")
@click.option("--delete", is_flag=True, help="Then delete its data, and take it out of the settings.")
def remove_site(site: str, out: Path | None, withdraw: bool, delete: bool) -> None:
    """See a client off.

    It lists the texts that are still live, and writes a last report and the export. SITE is any unique part of a
    property, even one that has left the settings.

    \b
    Example:
      seobandit remove-site example.com
      seobandit remove-site example.com --delete
    """
    result = close_site(settings(), site, out, withdraw, delete)
    finish(result.lines, result.failures)
