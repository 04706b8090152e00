"""What is expected of a challenger before it has been tried: at first, and once a site's tests have taught it more."""

from dataclasses import dataclass, field, replace
from math import hypot
from statistics import fmean

TYPICAL_CRAWL_GAP = 10.0  # days, until URL Inspection has shown a site's own

# The sds that a site may turn out to have: of a text's own effect on its page, and of an idea's on all pages.
OWN_SDS = (0.003, 0.015, 0.03, 0.05, 0.08, 0.15)
IDEA_SDS = (0.003, 0.025, 0.05, 0.11)


@dataclass(frozen=True)
class Start:
    """What a site believes before its first test. Effects are on log clicks."""

    null_chance: float  # that no text makes any difference on this site; the rest describes the other sites
    mean: float  # of challengers, against the texts that they replace
    mean_sd: float
    own_chances: tuple[float, ...]  # of OWN_SDS
    idea_chances: tuple[float, ...]  # of IDEA_SDS
    rare_chance: float  # that a test is unlike the site's others,
    rare_sd: float  # and has own effects of this sd
    common_error: float  # the sd of an error in all of a site's tests alike, from moves that its controls missed
    scale_error: float  # the sd of a share by which all its lifts are out, since the model is only a model
    trust: float  # the share of each test's evidence that counts


DESCRIPTIONS = Start(
    null_chance=0.12,
    mean=-0.008,
    mean_sd=0.017,
    own_chances=(0.07, 0.17, 0.36, 0.24, 0.11, 0.05),
    idea_chances=(0.25, 0.35, 0.28, 0.12),
    rare_chance=0.03,
    rare_sd=0.15,
    common_error=0.002,
    scale_error=0.05,
    trust=1,
)
TITLES = Start(
    null_chance=0.05,
    mean=-0.02,
    mean_sd=0.04,
    own_chances=(0.12, 0.13, 0.22, 0.25, 0.2, 0.08),
    idea_chances=(0.15, 0.2, 0.3, 0.35),
    rare_chance=0.02,
    rare_sd=0.2,
    common_error=0.012,
    scale_error=0.2,  # rank may take far longer to follow than is assumed
    trust=0.65,  # on real pages, raw clicks run in trends that the noise model does not describe
)
# One change made by hand has no other tests to show whether its site's titles matter much, and they can.
ONE_TITLE = replace(TITLES, null_chance=0, mean=0, own_chances=(0, 0, 0, 0, 0, 1), rare_chance=0.5, rare_sd=0.25)


@dataclass(frozen=True)
class Prior:
    """What a site has learned about its titles, or about its descriptions. It is stored as JSON."""

    mean: float  # of challengers' log effects
    mean_sd: float
    own_sd: float
    idea_sd: float
    ideas: dict[str, tuple[float, float]] = field(default_factory=dict)  # each one's log effect, and its sd

    @classmethod
    def at_first(cls, titles: bool = False) -> Prior:
        start = TITLES if titles else DESCRIPTIONS
        own, idea = fmean(OWN_SDS, start.own_chances), fmean(IDEA_SDS, start.idea_chances)
        matters = 1 - start.null_chance
        return cls(matters * start.mean, start.mean_sd, matters * own, matters * idea)

    def of_idea(self, name: str | None) -> tuple[float, float]:
        """An idea's mean log effect over pages, and its sd. It need not have been tried. None is no idea."""
        if name is None:
            return self.mean, self.mean_sd
        mean, sd = self.ideas.get(name, (self.mean, hypot(self.mean_sd, self.idea_sd)))
        return mean, sd

    def of_challenger(self, idea: str | None = None) -> tuple[float, float]:
        """The same for one page, where the challenger and the original each have an effect of their own as well."""
        mean, sd = self.of_idea(idea)
        return mean, hypot(sd, self.own_sd, self.own_sd)
