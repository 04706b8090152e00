"""Two years on a site with eight ideas of unknown worth: one round of tests, against automatic rounds.

python -m benchmarks.rounds [RUNS [SEED]]
"""

from itertools import count

import numpy as np

from benchmarks.verdicts import arguments
from seobandit.advice.outlook import Forecaster
from seobandit.drafting.drafter import CHALLENGERS_ALONE
from seobandit.drafting.ideas import Idea, thompson_order
from seobandit.drafting.prospects import Prospects
from seobandit.simulation.rounds import play_rounds
from seobandit.simulation.scenario import Scenario

DAYS = 730
SITE = Scenario(tests=40, clicks_a_day=50, lifts=(0,) * CHALLENGERS_ALONE, spread=0.03, ideas=True)
ROUNDS = DAYS // SITE.test_days
IDEAS = [Idea(f"idea {number}") for number in range(8)]
# Each gives the ideas' true log effects on one site.
WORLDS = {
    "ideas of unknown worth (sd 5%)": lambda rng: rng.normal(0, 0.05, len(IDEAS)),
    "every idea bad (2% to 10% worse)": lambda rng: -rng.uniform(0.02, 0.1, len(IDEAS)),
}


def proposer(seed):
    """Chooses as the daily run does."""
    draws = count()

    def propose(prior, page):
        forecaster = Forecaster(
            SITE.least_days, SITE.test_days, by_hand=False, titles=False, prior=prior, crawl_gap=SITE.crawl_gap
        )
        prospects = Prospects(forecaster, page.clicks_a_day, page.lead)
        gainful = [idea for idea in IDEAS if idea.name not in page.tried and prospects.would_gain([idea.name])]
        chosen = [idea.name for idea in thompson_order(gainful, prior, f"{seed} {next(draws)}")[:CHALLENGERS_ALONE]]
        return chosen if chosen and prospects.would_gain(chosen) else []

    return propose


def gain(rounds):
    """As a share of the two years' clicks, the days of testing included."""
    days_afterwards = DAYS - len(rounds) * SITE.test_days
    testing = SITE.test_days * sum(one.gain_while_testing for one in rounds)
    return (testing + days_afterwards * rounds[-1].gain_afterwards) / DAYS


def main():
    runs, seed = arguments(40)
    rng = np.random.default_rng(seed)
    for name, plant in WORLDS.items():
        sites = []
        for site_seed in rng.integers(2**32, size=runs).tolist():
            effects = dict(zip((idea.name for idea in IDEAS), plant(rng), strict=True))
            sites.append(play_rounds(SITE, effects, proposer(site_seed), ROUNDS, site_seed))
        one, automatic = np.array([(gain(rounds[:1]), gain(rounds)) for rounds in sites]).T
        error = (automatic - one).std() / runs**0.5
        pages = np.mean([[one.pages for one in rounds] for rounds in sites], 0)
        claimed, true = np.mean([(rounds[-1].claimed.likely, rounds[-1].gain_afterwards) for rounds in sites], 0)
        print(f"{name}: one round {one.mean():+.2%}, automatic rounds {automatic.mean():+.2%}")
        print(f"  the difference has a standard error of {error:.2%}; pages in each round: {pages.round().astype(int)}")
        print(f"  Worth at the end: claimed {claimed:+.2%}, true {true:+.2%}", flush=True)
    print("Goals: 1.5 times one round's gain; with bad ideas, to lose no more than one round does plus 0.2%.")


if __name__ == "__main__":
    main()
