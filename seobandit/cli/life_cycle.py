"""`pause`, `resume`, `stop`, `extend`, `variant` and `make-permanent`."""

from functools import partial

import click

from seobandit.cli.common import command, config_path, finish, settings, site_option, typed_text, typed_variant
lazy from seobandit.experiments import adjust, permanent
lazy from seobandit.experiments.pause import pause_site, pause_test, resume_site, resume_test
lazy from seobandit.experiments.stop import stop_all, stop_test
lazy from seobandit.experiments.stop_after_loss import stop_after_loss
lazy from seobandit.settings.salvage import load_for_stopping
lazy from seobandit.sheets.patterns import Challenger
lazy from seobandit.store.database import LostDatabase

NAME_OR_SITE = "Name one test, or a whole site with --site."


@command
@click.argument("name", required=False)
@site_option
def pause(name: str | None, site: str | None) -> None:
    """Put the original back, and hold a test and its deadline.

    NAME is any unique part of a test's URL or group name. With --site alone, all of that site's tests are paused.

    \b
    Example:
      seobandit pause shoes
      seobandit pause --site example.com
    """
    if name:
        result = pause_test(settings(), name, site)
    elif site:
        result = pause_site(settings(), site)
    else:
        raise click.UsageError(NAME_OR_SITE)
    finish(result.lines, result.failures)


@command
@click.argument("name", required=False)
@site_option
def resume(name: str | None, site: str | None) -> None:
    """Carry on with a paused test.

    If somebody edited the page, their text becomes the original and the evidence starts afresh.

    \b
    Example:
      seobandit resume shoes
      seobandit resume --site example.com
    """
    if name:
        result = resume_test(settings(), name, site)
    elif site:
        result = resume_site(settings(), site)
    else:
        raise click.UsageError(NAME_OR_SITE)
    finish(result.lines, result.failures)


@command
@click.argument("name", required=False)
@click.option("--keep", metavar="LABEL", help="Leave this variant on the page.")
@click.option("--all", "everything", is_flag=True, help="Stop every test that has not finished.")
@click.option("--page", type=typed_text, metavar="URL", help="Take only this page out of its group.")
@click.option("--first", is_flag=True, help="Go back to the text from before the page's first test.")
@site_option
def stop(name: str | None, keep: str | None, everything: bool, page: str | None, first: bool, site: str | None) -> None:
    """End a test, and put the original back.

    On a finished test this withdraws the winner. It works without Google, with a mistake elsewhere in the settings,
    and with a database that is lost.

    \b
    Example:
      seobandit stop shoes --keep A
      seobandit stop --all
    """
    if everything == bool(name) or (everything and (keep or page or first)):
        raise click.UsageError("Name one test, or give --all by itself.")
    if keep and (page or first):
        raise click.UsageError("--page and --first put an original back, so they do not go with --keep.")
    chosen = load_for_stopping(config_path())
    stopping = partial(stop_test, chosen, name, site, keep, page, first) if name else partial(stop_all, chosen, site)
    try:
        result = stopping()
    except LostDatabase:
        result = stop_after_loss(chosen, name, site, stopping, whole=not (keep or page))
    finish(result.lines, result.failures)


@command
@click.argument("name")
@click.option("--weeks", type=click.IntRange(1, 52), default=8, show_default=True, help="How much longer.")
@site_option
def extend(name: str, weeks: int, site: str | None) -> None:
    """Move a test's deadline back.

    \b
    Example:
      seobandit extend shoes --weeks 4
    """
    finish(adjust.extend(settings(), name, site, weeks).lines, [])


@command
@click.argument("name")
@click.option("--add", "description", type=typed_variant, metavar="TEXT", help="A new description to try.")
@click.option("--add-title", "title", type=typed_variant, metavar="TEXT", help="A new title, alone or with --add.")
@click.option("--idea", type=typed_text, metavar="NAME", help="What the new variant tries.")
@click.option("--edit", type=(str, typed_variant), metavar="LABEL TEXT", help="Correct a variant's text.")
@click.option(
    "--edit-title", type=(str, typed_variant), metavar="LABEL TEXT", help="Correct its title, if it has both."
)
@click.option("--page", type=typed_text, metavar="URL", help="Correct it on this page of a group only.")
@click.option("--retire", "label", metavar="LABEL", help="A variant to stop showing.")
@site_option
def variant(
    name: str,
    description: str | None,
    title: str | None,
    idea: str | None,
    edit: tuple[str, str] | None,
    edit_title: tuple[str, str] | None,
    page: str | None,
    label: str | None,
    site: str | None,
) -> None:
    """Add a variant to a test, correct one, or retire one.

    A new price or a mended typo keeps a variant's evidence. Other words start it afresh. A finished test's winner can
    be corrected too.

    \b
    Example:
      seobandit variant shoes --add "Running shoes, returned free within 60 days."
      seobandit variant boots --add-title "{title}, waterproof{suffix}"
      seobandit variant shoes --edit A "Running shoes from £69."
      seobandit variant shoes --retire B
    """
    correction = edit or edit_title
    if sum(map(bool, (description or title, edit, edit_title, label))) != 1:
        raise click.UsageError("Give one of --add or --add-title, --edit or --edit-title, and --retire.")
    if idea and not (description or title):
        raise click.UsageError("--idea goes with --add or --add-title.")
    if page and not correction:
        raise click.UsageError("--page goes with --edit.")
    if correction:
        result = adjust.edit_variant(settings(), name, site, *correction, page, as_title=bool(edit_title))
    elif label:
        result = adjust.retire_variant(settings(), name, site, label)
    else:
        result = adjust.add_variant(settings(), name, site, Challenger(title or "", description or "", idea or ""))
    finish(result.lines, result.failures)


@command
@click.argument("name")
@click.option("--page", type=typed_text, metavar="URL", help="Move only this page of a group.")
@site_option
def make_permanent(name: str, page: str | None, site: str | None) -> None:
    """Move a winner into the site's own field.

    On WordPress it writes the SEO plugin's field and checks the page. Elsewhere it says what to paste where.

    \b
    Example:
      seobandit make-permanent shoes
    """
    result = permanent.make_permanent(settings(), name, site, page)
    finish(result.lines, result.failures)
