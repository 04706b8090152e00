"""What works on a site: each idea that its tests have tried."""

from collections.abc import Iterable
from dataclasses import dataclass

from seobandit.sheets.patterns import PLACEHOLDER
from seobandit.store.learned import ideas_of
from seobandit.store.sites import Site
from seobandit.words.language import N_, translate

# The built-in ideas, as a client would say them. A site's own keep their names.
PLAIN_NAMES = {
    "query": N_("Answering the top search"),
    "summary": N_("A plain summary"),
    "benefit": N_("Naming a benefit"),
    "fact": N_("A concrete fact"),
    "action": N_("A call to action"),
    "question": N_("Asking a question"),
    "shorter": N_("Fewer words"),
    "price": N_("Showing the price"),
    "rating": N_("Showing the rating"),
    "none": N_("No description"),
    "heading": N_("Using the page's heading"),
    "no brand": N_("Leaving out the brand"),
}


@dataclass(frozen=True)
class TriedIdea:
    name: str
    field: str
    pages: int
    lift: float
    lift_low: float
    lift_high: float

    @property
    def plain_name(self) -> str:
        return plain_name(self.name)

    @property
    def is_clear(self) -> bool:
        return self.lift_low > 0 or self.lift_high < 0


def plain_name(idea: str) -> str:
    """A pattern with no name is its own name. Its braces would look like an error to a client."""
    return translate(PLAIN_NAMES[idea]) if idea in PLAIN_NAMES else PLACEHOLDER.sub(r"[\1]", idea)


def tried_ideas(sites: Iterable[Site]) -> dict[int, list[TriedIdea]]:
    """By site id, the best first."""
    return {site.id: [TriedIdea(**own) for own in ideas] for site in sites if (ideas := ideas_of(site))}
