"""What the figures mean and how to go on, for someone who is no statistician."""

from collections import Counter
from collections.abc import Sequence

from seobandit.reports.sentences import seen_or_clicked
from seobandit.reports.standing import Standing
from seobandit.sheets.days import Day
from seobandit.store.tests import Ending
from seobandit.words.wording import count, long_date

HOW_TO_READ = (
    '"Chance best" is how likely a variant is to have the highest click-through rate (CTR). "Lift" is how many more '
    "clicks it wins than the first variant in the table; nine times in ten the truth lies in the range beside it."
)
ADJUSTED = "Both allow for the page's ordinary ups and downs, so they can differ from what the bare CTRs suggest."
HOW_TO_READ_TITLES = (
    'A title can move rank, so it is judged on clicks, whatever its click-through rate (CTR). "Chance best" is how '
    'likely a variant is to win the most clicks. "Lift" is how many more it wins than the first variant in the table; '
    "nine times in ten the truth lies in the range beside it."
)
WITH_CONTROLS = "The result allows for how the site's other pages did on the same days."
ASK_FOR_CONTROLS = (
    "Without control pages, a change in demand cannot be told from a title's effect. For a surer result, export the "
    "same days for pages that you left alone, and add --controls FILE."
)
ASK_FOR_DATES = (
    "Totals cannot tell a better description from a better week, so there is no verdict, and these chances are surer "
    "than they should be. For a verdict, give dates: one row a day with date, variant, impressions and clicks."
)
SIDE_BY_SIDE = (
    "Most days list several variants, but Google shows a page with one description at a time. The rows were added "
    "up as totals, which get no verdict. For a verdict, give each date the one variant that was live; if the rows "
    "are different pages, add a page column."
)
LABELS_TAKEN_AS_SHOWN = (
    "Each day counts for the variant on its row. Leave the variant empty on the days after a change until Google "
    "showed the new text: such days, and days with two variants, count for no variant."
)
BEFORE_AND_AFTER = (
    "Each variant ran only once, so the season or a change in Google's results could explain a difference, and the "
    "range is wider for it. Switching back and forth every few weeks narrows it."
)
ONE_VARIANT = "There is only one variant, so there is nothing to compare. Add days that had another text."


def summary(standings: Sequence[Standing], days: Sequence[Day] = ()) -> str:
    clicks = count(sum(standing.figures["clicks"] for standing in standings), "click")
    impressions = count(sum(standing.figures["impressions"] for standing in standings), "impression")
    pages = f" of {len(standings):,} pages" if len(standings) > 1 else ""
    if not days:
        return f"Read totals{pages}: {clicks} from {impressions}."
    span = f"{long_date(days[0].date)} to {long_date(days[-1].date)}"
    return f"Read {count(len({day.date for day in days}), 'day')}{pages} ({span}): {clicks} from {impressions}."


def method(titles: bool, has_controls: bool) -> list[str]:
    if titles:
        return [HOW_TO_READ_TITLES, WITH_CONTROLS if has_controls else ASK_FOR_CONTROLS]
    return [HOW_TO_READ, ADJUSTED, WITH_CONTROLS] if has_controls else [HOW_TO_READ, ADJUSTED]


def sources_of_lifts(standings: Sequence[Standing]) -> list[str]:
    """For one page's titles. The report has them for every page."""
    variants = standings[0].variants if len(standings) == 1 else []
    return [f"{variant.label}: {source}" for variant in variants if (source := seen_or_clicked(variant))]


def meaning(standings: Sequence[Standing]) -> str:
    if len(standings) > 1:
        verdicts = Counter(standing.verdict for standing in standings)
        return (
            f"Pages with a winner: {verdicts[Ending.WINNER]:,}. Pages that should keep the original: "
            f"{verdicts[Ending.ORIGINAL]:,}. Pages with no verdict yet: {verdicts[None]:,}."
        )
    standing = standings[0]
    if standing.won:
        return f"Keep {standing.best.label}: its lead is too large to put down to chance."
    if standing.verdict == Ending.ORIGINAL:
        return f"Keep {standing.best.label}: the other texts are very unlikely to win more clicks."
    if empty := [variant.label for variant in standing.variants if not variant.measured]:
        return f"No impressions count for {' or '.join(empty)} yet, so the figures are only a starting guess."
    return f"The difference could still be chance. If you must choose today, choose {standing.best.label}."


def waiting_for_google(days: int) -> str:
    return (
        f"The first {days} days of each change count for no variant, since Google shows a new text only after "
        "it has crawled the page again."
    )


def several_pages(pages: int) -> str:
    return (
        f"This export adds up {'at least ' if pages > 900 else ''}{pages:,} pages. Unless you changed them all, "
        "filter Search Console's report to the one page (Add filter > Page > Exact URL) and export again."
    )


def ask_for_changes(days: Sequence[Day]) -> str:
    return (
        "The file does not say which text was live when. Run the command again with the day on which each "
        f"went live, for example: --change {days[len(days) // 2].date}=A (and DATE=original if you went back)."
    )
