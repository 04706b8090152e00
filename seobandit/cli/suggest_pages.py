"""What `suggest` prints without --draft. It is imported only when the command runs."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from seobandit.advice import sheet
from seobandit.advice.candidates import Candidate
from seobandit.advice.forecast_lines import is_long_shot
from seobandit.advice.outlook import outlook_lines
from seobandit.advice.ranking import PageFigures
from seobandit.advice.rounding import ctr_percent, lift_percent, monthly, rounded_position
from seobandit.advice.searches import search_link
from seobandit.advice.suggest import AdviceRequest, SiteAdvice, suggest
from seobandit.basics.limits import MAX_DESCRIPTION_CHARACTERS
from seobandit.cli.common import finish, print_table, say, settings
from seobandit.settings.model import SnippetField
from seobandit.words.wording import command_line, count, date_range

PROSPECT_HEADERS = ["Clicks\na month", "Below\nusual", "Smallest\nlift"]
KEY = """\
Below usual: the clicks a month by which the page falls short of the site's usual CTR at its position. It shows where
to look, and is no forecast: a better {field} wins back only a part of them.
Smallest lift: how much better a new {field} must be for a test to have an even chance of proving it."""
NO_IMPRESSIONS = "Google did not show this page in that time."
PATTERN_EXAMPLES = {"description": "{original} Free delivery.", "title": "Buy {title}{suffix}"}


def suggest_pages(request: AdviceRequest, site: str | None, out: Path | None) -> None:
    if out:
        sheet.check_destination(out)
    advice, field = suggest(settings(), site, request), request.field
    for own in advice.sites:
        _introduce(own, ranked=not request.url)
        if out or not own.pages:
            continue
        if request.url:
            _print_page(own)
        else:
            _print_ranking(own)
    if not any(own.pages for own in advice.sites):
        closing = []
    elif out:
        closing = [
            f"Wrote {count(sheet.write_advice(out, advice.sites), 'page')} to {out}.",
            f"Type a {field} under “{sheet.variant_header(1, field)}” beside each page to test.",
            f"For a group, type one pattern in its first row, such as: {PATTERN_EXAMPLES[field]}",
            f"Then run: {command_line('add', '--from', str(out))}",
        ]
    elif request.url:
        closing = [KEY.format(field=field), *_how_to_test(advice.sites[0])]
    else:
        closing = [KEY.format(field=field), _sheet_hint(field)]
    finish(closing, advice.failures)


def _sheet_hint(field: SnippetField) -> str:
    titles = " --titles" if field == "title" else ""
    return f"For a spreadsheet with drafted challengers: seobandit suggest{titles} --draft --out tests.xlsx"


def _how_to_test(advice: SiteAdvice) -> list[str]:
    candidate = advice.pages[0]
    if advice.obstacle(candidate):
        return []
    if candidate.figures.key in advice.group_by_page:
        return [_sheet_hint(advice.field)]
    option = "-t" if advice.field == "title" else "-v"
    return [f"To test it: {command_line('add', candidate.figures.url, option, f'Your new {advice.field}')}"]


def _introduce(advice: SiteAdvice, ranked: bool) -> None:
    ranking = advice.ranking
    shown = count(len(ranking.pages), "page") if ranking.pages else "no pages"
    say(f"{advice.site.property}: Google showed {shown} from {date_range(ranking.first, ranking.last)}.")
    if advice.brand and ranking.pages:
        say(f"Position and CTR leave out searches for {', '.join(advice.brand)} (the site's `brand` setting).")
    if advice.under_test and ranked:
        say(f"Left out: {count(len(advice.under_test), 'page')} under test.")
    if advice.title_risks and ranked:
        say(f"Left out: {count(len(advice.title_risks), 'page')} whose title carries the brand, such as the home page.")


def _print_ranking(advice: SiteAdvice) -> None:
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
        print_table(["Group", "Pages", *PROSPECT_HEADERS], rows)


def _print_page(advice: SiteAdvice) -> None:
    candidate = advice.pages[0]
    say(f"\n{candidate.figures.url}")
    was_shown = candidate.figures in advice.ranking.pages
    outlook = outlook_lines(candidate.forecast, is_group=False) if was_shown else [NO_IMPRESSIONS]
    links = [f"See whether Google shows the {advice.field}: {search_link(query)}" for query in candidate.queries]
    for line in [*_about(candidate, advice), *links, *outlook]:
        say(f"   {line}")
    _print_figures([candidate])


def _about(candidate: Candidate, advice: SiteAdvice) -> Iterator[str]:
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


def _print_figures(candidates: list[Candidate]) -> None:
    rows = []
    for number, candidate in enumerate(candidates, 1):
        page = candidate.figures
        clicks = _clicks(page.clicks_a_day, page.shortfall_a_day)
        rows.append(
            [f"{number}. {_path(page.url)}", *_position_and_ctrs(page), *clicks, _lift(candidate.smallest_lift)]
        )
    print_table(["Page", "Pos.", "CTR", "Usual\nCTR", *PROSPECT_HEADERS], rows)


def _path(url: str) -> str:
    parts = urlsplit(url)
    return f"{unquote(parts.path)}?{parts.query}" if parts.query else unquote(parts.path)


def _position_and_ctrs(page: PageFigures) -> list[str]:
    if not page.position:
        return ["-", "-", "-"]
    return [f"{rounded_position(page.position):g}", f"{ctr_percent(page.ctr):g}%", f"{ctr_percent(page.usual_ctr):g}%"]


def _clicks(*a_day: float) -> list[str]:
    return [f"{monthly(clicks):,}" for clicks in a_day]


def _lift(share: float) -> str:
    percent = lift_percent(share)
    return f"{percent}%" if percent else "too few clicks"
