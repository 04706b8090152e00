"""`analyze`: judges a test that was run by hand."""

import shutil
import sys
import textwrap
from pathlib import Path

import click

from seobandit.basics.errors import UserError
from seobandit.cli.common import command, say, settings, site_option, typed_text
lazy from seobandit.analysis.analyze import Question, add_chances_above, analyze_file, analyze_page
lazy from seobandit.analysis.changeovers import read_changes
lazy from seobandit.analysis.explanations import sources_of_lifts
lazy from seobandit.analysis.html_report import write_analysis
lazy from seobandit.cli.standings import print_standings
lazy from seobandit.reports.standing import as_json

LARGEST_PRIOR = 1e9
FILE = click.Path(dir_okay=False, path_type=Path)


@command
@click.argument("source", type=typed_text, metavar="FILE|URL")
@click.argument("more", nargs=-1, metavar="")
@click.option("--change", "changes", multiple=True, metavar="DATE=LABEL...", help="The day each variant went live.")
@click.option("--titles", is_flag=True, help="The title was changed, so judge on clicks.")
@click.option("--controls", type=FILE, help="An export of the same days, for pages that you left alone.")
@click.option("--out", type=FILE, help="Also write a report with charts, such as report.html.")
@click.option("--prior", nargs=2, type=float, metavar="A B", help="For totals: start from Beta(A, B).  [default: 1 1]")
@click.option("--above", "rates", multiple=True, metavar="RATE...", help="Add the chance of a CTR above 0.02, or 2%.")
@click.option("--json", "in_json", is_flag=True, help="Print JSON.")
@site_option
def analyze(
    source: str,
    more: tuple[str, ...],
    changes: tuple[str, ...],
    titles: bool,
    controls: Path | None,
    out: Path | None,
    prior: tuple[float, float] | None,
    rates: tuple[str, ...],
    in_json: bool,
    site: str | None,
) -> None:
    """Judge a test that you ran by hand.

    Given a page's URL and --change, it reads that page's days from Search Console, as your settings say.

    FILE needs no settings, and is a CSV, an xlsx or a zip. It holds Search Console's export of one page's days,
    with --change; or days (date, variant, impressions, clicks, and position and page if you have them); or totals
    (variant, impressions, clicks), which get no verdict.

    \b
    Example:
      seobandit analyze export.zip --change 2026-03-02=A --change 2026-04-06=original
      seobandit analyze https://example.com/shoes --titles --change 2026-03-02=A --out report.html
      seobandit analyze totals.csv --prior 2 20 --above 2% 3%
    """
    for extra in more:  # --change and --above take several values, which click's options cannot
        if changes and "=" in extra:
            changes += (extra,)
        elif rates:
            rates += (extra,)
        else:
            raise UserError(f"Did not expect {extra!r}. Give one file, in quotes if its name has spaces.")
    if prior and not all(1 / LARGEST_PRIOR <= shape <= LARGEST_PRIOR for shape in prior):
        raise UserError("--prior takes two numbers above 0, clicks and misses, as in --prior 2 20.")
    if titles and rates:
        raise UserError("A title is judged on clicks, not on its click-through rate. Leave out --above.")
    if out and out.suffix.lower() not in (".html", ".htm"):  # which also keeps it off the user's own exports
        raise UserError("The report is a web page. Give --out a name such as report.html.")

    question, above = Question(read_changes(changes), titles, controls, prior), dict(map(_rate, rates))
    own_settings = settings() if source.lower().startswith(("https://", "http://")) else None
    if own_settings:
        analysis = analyze_page(own_settings, source, site, question)
    else:
        analysis = analyze_file(FILE(source), question)
    add_chances_above(analysis, above)
    if out:
        write_analysis(analysis, out, own_settings)
        say(f"Wrote {out}.", problem=True)
    if in_json:
        say(as_json(analysis.standings))
        click.echo("\n".join([analysis.summary, *analysis.notes]), err=True)
        return
    say(_wrapped(analysis.summary) + "\n")
    if analysis.has_variants or rates:
        print_standings(analysis.standings)
    say("\n\n".join(map(_wrapped, [*sources_of_lifts(analysis.standings), *analysis.notes])))


def _rate(typed: str) -> tuple[str, float]:
    number = typed.replace(",", ".").strip()
    try:
        rate = float(number.rstrip("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        rate = -1
    if not 0 <= rate < 1:
        raise UserError(f"--above {typed} is not a click-through rate. Write 2% or 0.02.")
    return f"{rate:g}" if number.endswith("%") else number, rate


def _wrapped(paragraph: str) -> str:
    if not sys.stdout.isatty():
        return paragraph
    return textwrap.fill(paragraph, min(shutil.get_terminal_size().columns, 100), break_on_hyphens=False)
