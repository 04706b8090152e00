"""What a challenger can try, and which idea a page tries next."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import numpy as np

from seobandit.settings.model import SiteSettings, SnippetField
from seobandit.stats.prior import Prior

# An idea is given up once it is this many standard deviations below no effect: a 10% chance of being any good.
GIVEN_UP_AT = -1.28
PROVED_AT = 1.645  # a 95% chance

# By name, the instruction for a language model. One with none is drafted only from the page's own facts.
CATALOGUE: dict[SnippetField, dict[str, str]] = {
    "description": {
        "query": "Answer the top search directly, in the searcher's own words.",
        "summary": "Say plainly what the page offers, as its opening does.",
        "benefit": "Lead with what the reader gains.",
        "fact": "Lead with one concrete fact or figure from the page.",
        "action": "End with a call to action that suits the page.",
        "question": "Open with the question that the searcher has in mind, and promise the answer.",
        "shorter": "Use one short sentence, of at most 90 characters.",
        "price": "",
        "rating": "",
        "none": "",
    },
    "title": {
        "query": "Start with the words of the top search.",
        "heading": "Say what the page's heading says.",
        "benefit": "Add what the reader gains.",
        "fact": "Add one concrete fact or figure from the page.",
        "action": "Start with a verb that says what the reader can do there.",
        "question": "Put it as the question that the searcher has in mind.",
        "shorter": "Keep only the words that matter most.",
        "price": "",
        "no brand": "",
    },
}


@dataclass(frozen=True)
class Idea:
    name: str
    instruction: str = ""
    pattern: str = ""
    pages: str = "/"  # it suits the pages whose path starts so
    is_built_in: bool = False

    def suits(self, url: str) -> bool:
        return unquote(urlsplit(url).path).startswith(unquote(self.pages))


def available_ideas(site: SiteSettings, field: SnippetField, proved_patterns: Sequence[Idea] = ()) -> list[Idea]:
    """The user's own idea replaces a built-in one of the same name."""
    built_in = [Idea(name, instruction, is_built_in=True) for name, instruction in CATALOGUE[field].items()]
    own = [Idea(idea.name, idea.instruction, idea.pattern, idea.pages) for idea in site.ideas if idea.field == field]
    return list({idea.name: idea for idea in [*built_in, *proved_patterns, *own]}.values())


def is_proved(idea: str, prior: Prior) -> bool:
    mean, sd = prior.of_idea(idea)
    return mean > PROVED_AT * sd


def thompson_order(ideas: Sequence[Idea], prior: Prior, seed: str) -> list[Idea]:
    """By one draw from each idea's posterior, the best first. The same seed gives the same draws."""

    def draw(idea: Idea) -> float:
        rng = np.random.default_rng(zlib.crc32(f"{seed} {idea.name}".encode()))
        return float(rng.normal(*prior.of_idea(idea.name)))

    def is_given_up(idea: Idea) -> bool:
        mean, sd = prior.of_idea(idea.name)
        return idea.name in prior.ideas and mean < GIVEN_UP_AT * sd

    return sorted((idea for idea in ideas if not is_given_up(idea)), key=draw, reverse=True)
