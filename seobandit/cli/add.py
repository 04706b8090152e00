"""`add`."""

from itertools import zip_longest
from pathlib import Path

import click

from seobandit.advice.forecast_lines import is_long_shot
from seobandit.cli.common import command, finish, say, settings, site_option, typed_text, typed_variant
from seobandit.words.wording import count
lazy from seobandit.advice.outlook import outlook_lines
lazy from seobandit.advice.warnings import folded
lazy from seobandit.basics.labels import LABELS
lazy from seobandit.core.entrants import AddedTest
lazy from seobandit.experiments.add import add_tests
lazy from seobandit.sheets.filling import NO_DESCRIPTION
lazy from seobandit.sheets.patterns import Challenger
lazy from seobandit.sheets.plan import PlanRow, PlanSheet, read_plan

FORECASTS_SHOWN = 5


@command
@click.argument("url", type=typed_text, required=False)
@click.option(
    "-v",
    "--variant",
    "variants",
    type=typed_variant,
    multiple=True,
    metavar="TEXT",
    help="A description to try. Repeatable.",
)
@click.option(
    "-t",
    "--title",
    "titles",
    type=typed_variant,
    multiple=True,
    metavar="TEXT",
    help="A title to try. Repeatable. With as many -v as -t, they pair up.",
)
@click.option("--idea", "ideas", type=typed_text, multiple=True, metavar="NAME", help="What each variant tries.")
@click.option("--insist", is_flag=True, help="Test the title of a home page, or of one that lives on the brand.")
@click.option("--no-description", is_flag=True, help="Also try the page with no description at all.")
@click.option("--from", "file", type=click.Path(path_type=Path), help="A spreadsheet with one row a page.")
@click.option("--skip-bad-rows", is_flag=True, help="Add the good rows of a spreadsheet that has bad ones.")
@click.option("--dry-run", is_flag=True, help="Check everything, and add nothing.")
@click.option("--details", is_flag=True, help="Print every forecast and warning, however many.")
@site_option
def add(
    url: str | None,
    variants: tuple[str, ...],
    titles: tuple[str, ...],
    ideas: tuple[str, ...],
    insist: bool,
    no_description: bool,
    file: Path | None,
    skip_bad_rows: bool,
    dry_run: bool,
    details: bool,
    site: str | None,
) -> None:
    """Test a page's title or description, or many from a sheet.

    \b
    Example:
      seobandit add https://example.com/shoes -v "Running shoes, with free delivery."
      seobandit add https://example.com/boots -t "Walking boots, waterproof or not | Acme"
      seobandit add --from tests.xlsx --dry-run
    """
    challengers = _challengers(titles, variants, no_description, ideas)
    if file and not url and not challengers:
        plan = read_plan(file)
    elif url and challengers and not file:
        plan = PlanSheet([PlanRow(1, url, "", challengers, {})], [])
    else:
        raise click.UsageError("Give a URL with -v TEXT, -t TEXT or --no-description, or else --from FILE.")
    for line in plan.account:
        say(line)
    added = add_tests(
        settings(),
        plan,
        site=site,
        from_file=bool(file),
        skip_bad_rows=skip_bad_rows,
        dry_run=dry_run,
        allow_risky_titles=insist,
    )
    verb = "Would add" if dry_run else "Added"
    for number, test in enumerate(added.tests):
        _show_texts(test, verb)
        if details or number < FORECASTS_SHOWN:
            _show_forecast(test)
    if not details and (rest := added.tests[FORECASTS_SHOWN:]):
        _sum_up_forecasts(rest)
    for line in folded(added.warnings, details):
        say(line, problem=True)
    for line in added.skipped:
        say(f"Skipped: {line}", problem=True)
    if added.known:
        say(f"{count(added.known, 'row')} had been added before, and stayed as they were.")
    if not plan.rows and not plan.problems:
        say("No test was added. Approve each page to test by typing yes in its row, save the file, and try again.")
    if added.tests and not dry_run:
        say("Nothing on the site has changed yet. Testing starts with the next `seobandit run`.")
        _tell_of_waits(added.tests)
    finish([], added.failures)


def _challengers(
    titles: tuple[str, ...], descriptions: tuple[str, ...], no_description: bool, ideas: tuple[str, ...]
) -> list[Challenger]:
    if titles and descriptions and len(titles) != len(descriptions):
        raise click.UsageError("Give as many -v as -t, so that they pair up, or only one of the two.")
    cells = list(zip_longest(titles, descriptions, fillvalue=""))
    typed = len(cells)
    if no_description:
        cells.append(("", NO_DESCRIPTION))
    if ideas and len(ideas) not in (typed, len(cells)):  # --no-description needs no idea
        raise click.UsageError("Give one --idea for each variant, in the same order.")
    idea_of = dict(enumerate(ideas))
    return [Challenger(title, description, idea_of.get(place, "")) for place, (title, description) in enumerate(cells)]


def _show_texts(test: AddedTest, verb: str) -> None:
    """Every one, however many: no text may reach a site unseen."""
    say(f"{verb} {test.name} ({count(len(test.pages), 'page')})" if test.is_group else f"{verb} {test.name}")
    indent = "    " if test.is_group else "  "
    for page in test.pages:
        if test.is_group:
            say(f"  {page.url}")
        for label, snippet in zip(LABELS, page.snippets, strict=False):
            if page.tests_title and snippet.title is not None:
                say(f"{indent}{label}, title: {snippet.title or '(no title)'}")
            if page.tests_description and snippet.description is not None:
                say(f"{indent}{label}: {snippet.description or '(no description)'}")


def _tell_of_waits(tests: list[AddedTest]) -> None:
    waits = [test.days_to_wait for test in tests if test.days_to_wait]
    if waits:
        say(
            f"The quieter pages try the challengers first, so that a bad idea does not reach them all. "
            f"About {count(len(waits), 'busier page')} will follow within {count(max(waits), 'day')}."
        )


def _show_forecast(test: AddedTest) -> None:
    for line in outlook_lines(test.forecast, test.is_group):
        say(f"  {line}")


def _sum_up_forecasts(tests: list[AddedTest]) -> None:
    say(f"--details gives the forecasts of {count(len(tests), 'more test')}.")
    if long_shots := [test.name for test in tests if is_long_shot(test.forecast)]:
        say(f"  Unlikely to prove anything: {len(long_shots):,} of them, such as {long_shots[0]}")
        say("  Small pages do better together, as a group: `seobandit suggest` proposes some.")
