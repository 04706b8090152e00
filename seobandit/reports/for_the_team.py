"""What only the team is told about a test, in English: what its pages show, and what to do next."""

from collections import Counter

from seobandit.advice.forecast_lines import forecast_lines
from seobandit.basics.labels import called
from seobandit.reports.standing import PageStanding, Standing
from seobandit.store.tests import OUT_OF_PLAY, Ending, Status, Variant
from seobandit.words.wording import command_line, count, long_date

OVERRIDES = ("file", "wordpress", "cloudflare")  # publishers that cover the CMS's own text and leave it unchanged
TROUBLES = {
    Status.EDITED: "someone has changed the page's text",
    Status.BROKEN: "the page is missing, redirected or hidden from Google",
    Status.STUCK: "a change never appeared on the page",
    Status.OUTDATED: "a variant says something that the page no longer does",
}


def what_is_live(test: Standing) -> str:
    return _on_the_pages(test) if test.is_group else _on_the_page(test, test.members[0])


def what_it_said(variant: Variant, in_a_group: bool) -> str:
    parts = [f"the title “{variant.title}”"] if variant.title else []
    if variant.description is not None:
        parts.append(f"the description “{variant.description}”" if variant.description else "no description")
    return f"{'On one page of the group, the variant' if in_a_group else 'The variant'} had {' and '.join(parts)}"


def first_forecast(test: Standing) -> str:
    """Only until there are figures, which it might seem to contradict."""
    lines = [] if test.verdict or test.measured else forecast_lines(test.forecast, test.is_group)
    return " ".join(["Forecast made at the start.", *lines]) if lines else ""


def command_to_make_permanent(test: Standing) -> str:
    """The command, where a winner only covers the site's own text."""
    laid_over = (page for page in test.members if page.publisher in OVERRIDES and not page.by_hand)
    covering = (page.live == test.leader and not page.released for page in laid_over)
    applies = test.won and test.keeps_a_challenger and any(covering)
    return command_line("make-permanent", test.name) if applies else ""


def command_to_withdraw(test: Standing) -> str:
    """The command, where a best guess was kept."""
    is_a_guess = test.verdict == Ending.INCONCLUSIVE and test.keeps_a_challenger
    applies = is_a_guess and not all(page.released for page in test.members)
    return command_line("stop", test.name) if applies else ""


def _on_the_page(test: Standing, page: PageStanding) -> str:
    if page.released:
        return "The page is now in a later test."
    if page.status in OUT_OF_PLAY:
        return f"The page is left out for now: {TROUBLES[page.status]}."
    sentence = f"On the page: {'another text' if page.live is None else called(page.live)}."
    if page.live != page.target:
        arrives = "be pasted" if page.by_hand else "appear"
        return f"{sentence} Waiting for {called(page.target)} to {arrives}."
    if test.verdict or not page.changed:
        return sentence
    if not page.crawled_on:
        return f"{sentence} Google has not recrawled it yet."
    if page.crawl_assumed:
        return f"{sentence} Google is assumed to have recrawled it by {long_date(page.crawled_on)}."
    return f"{sentence} Google recrawled it on {long_date(page.crawled_on)}."


def _on_the_pages(test: Standing) -> str:
    healthy = [page for page in test.members if page.in_play]
    live = Counter(page.live or 0 for page in healthy)
    settled = [page for page in healthy if page.live == page.target]
    changed = [] if test.verdict else [page for page in settled if page.changed]
    seen = sum(bool(page.crawled_on) and not page.crawl_assumed for page in changed)
    assumed = sum(page.crawl_assumed for page in changed)
    waiting, left_out = len(healthy) - len(settled), len(test.members) - len(healthy)
    said = []
    if live:
        said.append(f"On the pages: {', '.join(f'{called(number)} on {live[number]:,}' for number in sorted(live))}.")
    if changed:
        said.append(f"Google has recrawled {seen:,} of the {count(len(changed), 'page')} changed.")
    if assumed:
        said.append(f"A recrawl is assumed for {assumed:,} more.")
    if waiting:
        said.append(f"Waiting for a change on {count(waiting, 'page')}.")
    if left_out:
        said.append(f"Left out: {count(left_out, 'page')}.")
    return " ".join(said)
