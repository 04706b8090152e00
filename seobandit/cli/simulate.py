"""`simulate`: compares ways of testing where the truth is known."""

from pathlib import Path
from typing import Any

import click

from seobandit.basics.errors import UserError
from seobandit.basics.limits import MAX_VARIANTS
from seobandit.cli.common import command, print_table, say
lazy from seobandit.simulation.scenario import Scenario
lazy from seobandit.simulation.study import study_classic, study_strategies
lazy from seobandit.stats.turns import DAYS_BETWEEN_PASTES

ONLY_CLASSIC = ["visitors"]
NOT_REPLAY = ["clicks", "ctrs", "pages", "shocks", "tests"]
NOT_CLASSIC = ["clicks", "lifts", "spread", "pages", "crawl_gap", "pace", "weeks", "shocks", "replay"]
NOT_CLASSIC += ["tests", "ideas", "titles", "rank_days", "by_hand"]


class Number(click.ParamType):  # type: ignore[type-arg]  # generic only in the latest click
    """A number in a range. A percentage is typed as 5%, as 5 or as 0.05, and handed on as 0.05."""

    def __init__(self, least: float, most: float, percent: bool = False) -> None:
        self.least, self.most, self.percent, self.name = least, most, percent, "percent" if percent else "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        typed, sign = str(value).strip(), "%" * self.percent
        try:
            number = float(typed.removesuffix(sign))
        except ValueError:
            number = float("nan")
        if self.percent and abs(number) < 1 and not typed.endswith("%"):
            number *= 100
        if not self.least <= number <= self.most:
            self.fail(f"{typed} is not a {self.name} from {self.least:,}{sign} to {self.most:,}{sign}.")
        return number / 100 if self.percent else number


@command
@click.option("--clicks", type=Number(0.01, 1_000_000), default=50, help="A day, for each test.  [default: 50]")
@click.option("--ctr", "ctrs", type=Number(0.01, 90, True), multiple=True, help="Click-through rate.  [default: 3%]")
@click.option(
    "--lift",
    "lifts",
    type=Number(-90, 300, True),
    multiple=True,
    help="How much better a challenger truly is; once for each.  [default: 15%]",
)
@click.option("--spread", type=Number(0, 50, True), default=0, help="Add a random effect of this size to each variant.")
@click.option("--pages", type=click.IntRange(1, 5000), default=1, help="Test so many pages as one group.")
@click.option(
    "--tests", type=click.IntRange(1, 1000), default=1, help="Play a site of so many tests, which learn together."
)
@click.option("--ideas", is_flag=True, help="Each --lift is an idea that all of the site's tests are known to share.")
@click.option("--titles", is_flag=True, help="Test titles in place of descriptions.")
@click.option("--rank-days", type=click.IntRange(0, 60), default=7, help="For rank to follow a title.  [default: 7]")
@click.option("--by-hand", is_flag=True, help="Paste the changes, at the manual publisher's pace.")
@click.option("--crawl-gap", type=Number(1, 90), default=6, help="Days between Google's crawls.  [default: 6]")
@click.option("--pace", type=click.IntRange(0, 90), default=0, help="Least days between changes to a page.")
@click.option("--weeks", type=click.IntRange(2, 52), default=20, help="The deadline.  [default: 20]")
@click.option("--shocks", is_flag=True, help="Add holidays and Google updates that move the whole site.")
@click.option("--replay", type=click.Path(dir_okay=False, path_type=Path), help="Use your own Search Console export.")
@click.option("--classic", is_flag=True, help="The visitor-by-visitor bandit, with a --ctr for each variant.")
@click.option("--visitors", type=click.IntRange(1, 1_000_000), default=1000, help="For --classic.  [default: 1000]")
@click.option("--runs", type=click.IntRange(1, 20_000), help="More are slower and more exact.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed gives other luck.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="simulation",
    help="The folder for the plots.  [default: simulation]",
)
def simulate(runs: int | None, seed: int, out: Path, classic: bool, replay: Path | None, **given: Any) -> None:
    """Compare ways of testing, where the truth is known. Needs no settings.

    \b
    Example:
      seobandit simulate --clicks 120 --lift 10% --lift -5%
      seobandit simulate --tests 40 --clicks 20 --lift 5% --lift -5% --spread 3% --ideas
      seobandit simulate --pages 40 --clicks 60 --by-hand
      seobandit simulate --replay export.zip
      seobandit simulate --classic --ctr 5% --ctr 7%
    """
    _refuse(NOT_CLASSIC if classic else ONLY_CLASSIC, "with --classic" if classic else "without --classic")
    _refuse(NOT_REPLAY if replay else [], "with --replay, which takes the traffic from the file")
    _refuse([] if given["titles"] else ["rank_days"], "without --titles")
    ctrs = given["ctrs"] or ((0.05, 0.07) if classic else (0.03,))
    lifts = given["lifts"] or (0 if given["spread"] else 0.15,)
    if classic != (len(ctrs) > 1):
        raise UserError("Give --ctr once for each variant with --classic; otherwise give it once, and use --lift.")
    if max(len(ctrs), len(lifts) + 1) > MAX_VARIANTS:
        raise UserError(f"A test has at most {MAX_VARIANTS} variants, with the original.")

    if classic:
        study = study_classic(ctrs, given["visitors"], runs, seed, out)
    else:
        scenario = Scenario(
            clicks_a_day=given["clicks"],
            ctr=ctrs[0],
            lifts=lifts,
            least_days=max(given["pace"], DAYS_BETWEEN_PASTES * given["by_hand"]),
            rank_days=given["rank_days"] * given["titles"],
            test_days=7 * given["weeks"],
            **{
                name: given[name]
                for name in ("pages", "spread", "crawl_gap", "shocks", "tests", "ideas", "titles", "by_hand")
            },
        )
        study = study_strategies(scenario, replay, runs, seed, out)
    _say_wrapped(study.setting)
    print_table(study.headers, study.rows)
    for note in study.notes:
        _say_wrapped(note)
        say()
    say(f"Plots: {', '.join(map(str, study.plots))}")


def _say_wrapped(text: str) -> None:
    for line in text.splitlines():
        say(click.wrap_text(line, click.get_current_context().make_formatter().width))


def _refuse(names: list[str], when: str) -> None:
    """An option that would be ignored must not seem to have counted."""
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) == click.core.ParameterSource.COMMANDLINE:
            raise UserError(f"{option.opts[0]} has no meaning {when}. Leave it out.")
