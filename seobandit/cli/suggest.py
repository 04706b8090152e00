"""`suggest`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

import click

from seobandit.advice.forecast_lines import is_long_shot
from seobandit.advice.rounding import ctr_percent, lift_percent, monthly, rounded_position
from seobandit.basics.limits import MAX_DESCRIPTION_CHARACTERS
from seobandit.cli.common import command, finish, print_table, say, settings, site_option, typed_text
from seobandit.cli.suggest_drafts import suggest_drafts
from seobandit.words.wording import command_line, count, date_range

if TYPE_CHECKING:
    from seobandit.advice.candidates import Candidate
    from seobandit.advice.suggest import SiteAdvice
    from seobandit.settings.model import SnippetField

MOST_PAGES = 10_000
CLICKS, SHORTFALL, LIFT = "Clicks\na month", "Below\nusual", "Smallest\nlift"
KEY = """\
Below usual: the clicks a month by which the page falls short of the site's usual CTR at its position. It shows where
to look, and is no forecast: a better {field} wins back only a part of them.
Smallest lift: how much better a new {field} must be for a test to have an even chance of proving it."""
PATTERN_EXAMPLES = {"description": "{original} Free delivery.", "title": "Buy {title}{suffix}"}


@command
@click.argument("url", type=typed_text, required=False)
@click.option("--titles", is_flag=True, help="Look at titles in place of descriptions.")
@click.option("--draft", is_flag=True, help="Fill the spreadsheet with drafted challengers, for you to approve.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an .xlsx or .csv for `add --from`. With --draft, .html is a preview for a client.",
)
@click.option("--limit", type=click.IntRange(1, MOST_PAGES), default=20, show_default=True, help="Pages for each site.")
@site_option
def suggest(url: str | None, titles: bool, draft: bool, out: Path | None, limit: int, site: str | None) -> None:
    """Find the pages that are worth testing.

    With a URL, see what a test of that page could prove.

    \b
    Example:
      seobandit suggest
      seobandit suggest --draft --out tests.xlsx --limit 40
      seobandit suggest --titles https://example.com/shoes
    """
    from seobandit.advice import sheet
    from seobandit.advice import suggest as advising

    field: SnippetField = "title" if titles else "description"
    request = advising.AdviceRequest(url, limit, with_grouped_pages=bool(out or draft) and not url, field=field)
    if draft:
        suggest_drafts(request, site, out)
        return
    if out:
        sheet.check_destination(out)
    advice = advising.suggest(settings(), site, request)
    for own in advice.sites:
        _introduce(own, ranked=not url)
        if own.pages and not out:
            (_print_page if url else _print_ranking)(own)
    if not any(own.pages for own in advice.sites):
        closing = []
    elif out:
        closing = [
            f"Wrote {count(sheet.write_advice(out, advice.sites), 'page')} to {out}.",
            f"Type a {field} under “{sheet.variant_header(1, field)}” beside each page to test.",
            f"For a group, type one pattern in its first row, such as: {PATTERN_EXAMPLES[field]}",
            f"Then run: {command_line('add', '--from', str(out))}",
        ]
    else:
        closing = [KEY.format(field=field), *(_how_to_test(advice.sites[0]) if url else [_sheet_hint(field)])]
    finish(closing, advice.failures)


def _sheet_hint(field: "SnippetField") -> str:
    titles = " --titles" if field == "title" else ""
    return f"For a spreadsheet with drafted challengers: seobandit suggest{titles} --draft --out tests.xlsx"


def _how_to_test(advice: "SiteAdvice") -> list[str]:
    candidate = advice.pages[0]
    if advice.obstacle(candidate) or candidate.figures.key in advice.title_risks:
        return []
    if candidate.figures.key in advice.group_by_page:
        return [_sheet_hint(advice.field)]
    option = "-t" if advice.field == "title" else "-v"
    return [f"To test it: {command_line('add', candidate.figures.url, option, f'Your new {advice.field}')}"]


def _introduce(advice: "SiteAdvice", ranked: bool) -> None:
    ranking = advice.ranking
    shown = count(len(ranking.pages), "page") if ranking.pages else "no pages"
    say(f"{advice.site.property}: Google showed {shown} from {date_range(ranking.first, ranking.last)}.")
    if advice.brand and ranking.pages:
        say(f"Position and CTR leave out searches for {', '.join(advice.brand)} (the site's `brand` setting).")
    if advice.under_test and ranked:
        say(f"Left out: {count(len(advice.under_test), 'page')} under test.")
    if advice.title_risks and ranked:
        say(f"Left out: {count(len(advice.title_risks), 'page')} whose title carries the brand, such as the home page.")


def _print_ranking(advice: "SiteAdvice") -> None:
    say()
    for number, candidate in enumerate(advice.pages, 1):
        say(f"{number}. {candidate.figures.url}")
        for line in _about(candidate, advice):
            say(f"   {line}")
    _print_figures(advice.pages)
    if advice.groups:
        say("Small pages that could be tested together, as groups:")
        rows = [
            [one.name, f"{len(one.pages)}", *_clicks(one.clicks_a_day, one.shortfall_a_day), _lift(one.smallest_lift)]
            for one in advice.groups
        ]
        print_table(["Group", "Pages", CLICKS, SHORTFALL, LIFT], rows)


def _print_page(advice: "SiteAdvice") -> None:
    from seobandit.advice.outlook import outlook_lines
    from seobandit.advice.searches import search_link

    candidate = advice.pages[0]
    say(f"\n{candidate.figures.url}")
    known = candidate.figures in advice.ranking.pages
    outlook = outlook_lines(candidate.forecast, False) if known else ["Google did not show this page in that time."]
    links = [f"See whether Google shows the {advice.field}: {search_link(query)}" for query in candidate.queries]
    for line in [*_about(candidate, advice), *links, *outlook]:
        say(f"   {line}")
    _print_figures([candidate])


def _about(candidate: "Candidate", advice: "SiteAdvice") -> Iterator[str]:
    page = candidate.figures
    if page.key in advice.under_test:
        yield f"Under test already: {command_line('status', advice.under_test[page.key])}"
    if candidate.obstacle:
        yield f"Cannot be tested. {candidate.obstacle}"
    if risk := advice.title_risks.get(page.key):
        yield f"A new title is risky: the page {risk}."
    if text := candidate.current(advice.field):
        yield f"“{text[:MAX_DESCRIPTION_CHARACTERS]}”"
    if candidate.faults:
        yield f"The {advice.field} is {', and '.join(candidate.faults)}."
    if candidate.queries:
        yield f"Top queries: {'; '.join(candidate.queries)}"
    if monthly(page.branded_a_day):
        yield f"Searches for the brand bring {monthly(page.branded_a_day):,} of its clicks a month."
    if group := advice.group_by_page.get(page.key):
        yield f"Better tested in the group {group.name}, which could prove a lift of {_lift(group.smallest_lift)}."
    elif page.clicks_a_day and len(advice.pages) > 1 and is_long_shot(candidate.forecast):
        yield "Unlikely to prove anything alone."


def _print_figures(candidates: list["Candidate"]) -> None:
    rows = []
    for number, candidate in enumerate(candidates, 1):
        page, parts = candidate.figures, urlsplit(candidate.figures.url)
        ranked = [
            f"{rounded_position(page.position):g}",
            f"{ctr_percent(page.ctr):g}%",
            f"{ctr_percent(page.usual_ctr):g}%",
        ]
        path = unquote(parts.path) + f"?{parts.query}" * bool(parts.query)
        clicks = _clicks(page.clicks_a_day, page.shortfall_a_day)
        rows.append(
            [f"{number}. {path}", *(ranked if page.position else ["-"] * 3), *clicks, _lift(candidate.smallest_lift)]
        )
    print_table(["Page", "Pos.", "CTR", "Usual\nCTR", CLICKS, SHORTFALL, LIFT], rows)


def _clicks(*a_day: float) -> list[str]:
    return [f"{monthly(clicks):,}" for clicks in a_day]


def _lift(share: float) -> str:
    percent = lift_percent(share)
    return f"{percent}%" if percent else "too few clicks"
