"""`suggest`."""

from pathlib import Path

import click

from seobandit.cli.common import command, site_option, typed_text
lazy from seobandit.advice.suggest import AdviceRequest
lazy from seobandit.cli.suggest_drafts import suggest_drafts
lazy from seobandit.cli.suggest_pages import suggest_pages

MOST_PAGES = 10_000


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
    fills_a_sheet = draft or out is not None
    with_grouped_pages = fills_a_sheet and not url
    request = AdviceRequest(url, limit, with_grouped_pages, field="title" if titles else "description")
    if draft:
        suggest_drafts(request, site, out)
    else:
        suggest_pages(request, site, out)
