"""Prints where tests stand."""

from collections.abc import Iterable, Sequence

from seobandit.cli.common import print_table, say
from seobandit.reports import for_the_team, sentences
from seobandit.reports.names import with_round
from seobandit.reports.standing import Clicks, Standing, VariantStanding
from seobandit.reports.tried_ideas import TriedIdea, tried_ideas
from seobandit.store.learned import worth_of
from seobandit.store.sites import Site
from seobandit.store.tests import Ending, State
from seobandit.words.wording import chance, ctr, lift_range

VERDICTS = {
    Ending.WINNER: "{} won",
    Ending.ORIGINAL: "no challenger is usefully better than the original",
    Ending.INCONCLUSIVE: "no proof either way; {} is the best guess",
    Ending.STOPPED: "stopped on {}",
}


def headline(test: Standing) -> str:
    if test.verdict and test.verdict != Ending.STOPPED and test.named is not test.best:
        return f"{_verdict(test.verdict, test.named)}; since replaced by {test.best.label}"
    if test.verdict:
        return _verdict(test.verdict, test.best)
    so_far = f"no verdict yet; best bet: {test.best.label}" if test.measured else "too early to say"
    return f"paused, {so_far}" if test.state == State.PAUSED else so_far


def _verdict(verdict: Ending, kept: VariantStanding) -> str:
    if verdict == Ending.INCONCLUSIVE and not kept.number:  # it may have stayed though a challenger was ahead
        return "no proof either way; the original was kept"
    return VERDICTS[verdict].format(kept.label)


def print_headlines(tests: Iterable[Standing]) -> None:
    say("\n".join(map(_named_headline, tests)))
    say("Name a test to see its figures.\n")


def print_standings(tests: Iterable[Standing]) -> None:
    for test in tests:
        say(_named_headline(test))
        rates = [f"CTR above {float(rate) * 100:g}%" for rate in test.variants[0].above]
        print_table(
            ["Variant", "Impressions", "Clicks", "CTR", "Chance best", "Lift (90% range)", *rates],
            [_cells(variant, test) for variant in test.variants],
        )


def print_in_full(test: Standing) -> None:
    print_standings([test])
    for variant in test.variants:
        idea = f" (idea: {variant.idea})" if variant.idea else ""
        say(f"{variant.label}{idea}: {variant.snippet}")
        if source := sentences.seen_or_clicked(variant):
            say(f"  {source}")
    say(f"\n{for_the_team.what_is_live(test)} {sentences.outlook(test)}")


def print_sites(sites: Sequence[Site]) -> None:
    ideas = tried_ideas(sites)
    for site in sites:
        if any(worth := worth_of(site)):
            clicks = Clicks(*worth)
            say(f"Finished tests on {site.property}: about {clicks.about} clicks a month (likely {clicks.range}).")
        if site.id in ideas:
            say(f"What works on {site.property}:")
            print_table(["Idea", "In the", "Pages", "Lift (90% range)"], map(_idea_cells, ideas[site.id]))


def _idea_cells(idea: TriedIdea) -> list[str]:
    return [idea.name, idea.field, f"{idea.pages:,}", lift_range(idea.lift, idea.lift_low, idea.lift_high)]


def _named_headline(test: Standing) -> str:
    return f"{with_round(test.name, test)}: {headline(test)}"


def _cells(variant: VariantStanding, test: Standing) -> list[str]:
    own = variant.figures
    return [
        variant.label + (" (retired)" if variant.retired else ""),
        f"{own['impressions']:,}",
        f"{own['clicks']:,}",
        ctr(own["clicks"], own["impressions"]) if own["impressions"] else "",
        chance(own["p_best"]) if test.measured else "",
        _lift(variant) if variant.number else "",
        *(f"{probability:.3%}" for probability in variant.above.values()),
    ]


def _lift(variant: VariantStanding) -> str:
    own = variant.figures
    if variant.measured:
        return lift_range(own["lift"], own["lift_low"], own["lift_high"])
    return "too few days" if own["impressions"] else "no data yet"
