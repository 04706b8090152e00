"""`demo`."""

from pathlib import Path

import click

from seobandit.cli.common import command, print_table, say
from seobandit.words.wording import lift_range, signed_percent
lazy from seobandit.cli.standings import headline
lazy from seobandit.simulation.demo import drafted_rounds, play_demo


@command
@click.option("--out", type=click.Path(path_type=Path), default="seobandit-demo", show_default=True, metavar="DIR")
def demo(out: Path) -> None:
    """Play a season of tests on a made-up shop.

    It needs no account and no network, and leaves the emails in DIR.

    \b
    Example:
      seobandit demo --out my-demo
    """
    rows = []
    for finding in play_demo(out):
        test = finding.standing
        lead = [test.name.rsplit("/", 1)[-1] + f"\n({finding.story})", headline(test)]
        for variant, truth in zip(test.variants[1:], finding.true_lifts, strict=True):
            own = variant.figures
            measured = lift_range(own["lift"], own["lift_low"], own["lift_high"])
            if test.tests_titles:
                measured += f"\nseen {signed_percent(own['seen'])}, CTR {signed_percent(own['clicked'])}"
            rows.append([*lead, variant.label + " (retired)" * variant.retired, signed_percent(truth), measured])
            lead = ["", ""]
    print_table(["Test", "Verdict", "Variant", "Planted lift", "Measured (90% range)"], rows)
    drafts = [
        [proposal.name.rsplit("/", 1)[-1], draft.idea, draft.text or "(no description)"]
        for proposal in drafted_rounds(out)
        for draft in proposal.pages[0].drafts
    ]
    print_table(["Test", "Idea", "Draft"], drafts, "Second rounds, drafted from the pages and waiting for approval")
    say(f"The emails are in {out / 'emails'}. Open the .html files in a browser.")
    say(f"For the charts: seobandit report --config {out / 'seobandit.toml'}")
