"""Chooses a test's ideas, and gives each of its pages a checked draft of each."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from seobandit.advice.brand import brand_pattern
from seobandit.basics.errors import ServiceError, UserError
from seobandit.drafting.brief import Brief
from seobandit.drafting.checks import Checks, comparable
from seobandit.drafting.earlier_tests import EarlierTests
from seobandit.drafting.ideas import Idea, available_ideas, thompson_order
from seobandit.drafting.own_descriptions import own_descriptions
from seobandit.drafting.own_titles import own_titles
from seobandit.drafting.passages import last_sentence
from seobandit.drafting.proposal import Draft, DraftedPage, DraftSource, Proposal
from seobandit.drafting.writer import USED_UP, Writer
from seobandit.settings.model import SiteSettings, SnippetField
from seobandit.sheets.filling import fill
from seobandit.sheets.patterns import Challenger

CHALLENGERS_ALONE, CHALLENGERS_IN_A_GROUP = 2, 1  # a group's pages are small, and each needs every text
LEAST_SHARE_OF_A_GROUP = 0.5  # that must have a draft of an idea, for the group to try it


@dataclass(frozen=True)
class Assignment:
    """One test that needs challengers."""

    group: str  # "" for a page alone
    briefs: list[Brief]
    only_ideas: Collection[str] | None = None
    unattended: bool = False  # only drafts that need no approval will do

    @property
    def name(self) -> str:
        return self.group or self.briefs[0].url

    @property
    def challengers(self) -> int:
        return CHALLENGERS_IN_A_GROUP if self.group else CHALLENGERS_ALONE


@dataclass
class Losses:
    """What came to nothing, so that the user can be told."""

    dropped: Counter[str] = field(default_factory=Counter)  # a model's or a pattern's drafts, by objection
    failures: Counter[str] = field(default_factory=Counter)  # pages for which the model gave nothing, by cause


def needs_no_approval(draft: Draft, earlier: EarlierTests) -> bool:
    """Of a description. A built-in phrase counts as approved once one of the site's challengers has ended with it."""
    if draft.source == DraftSource.PHRASE:
        return last_sentence(draft.text) in earlier.endings
    return draft.source in (DraftSource.PAGE, DraftSource.PATTERN)


class Drafter:
    """For one field of one site."""

    def __init__(
        self, site: SiteSettings, field: SnippetField, earlier: EarlierTests, used: Iterable[str], writer: Writer | None
    ) -> None:
        """`used` holds more texts that must not be repeated, beside those that the site has tested."""
        self.site, self.field, self.earlier = site, field, earlier
        self.ideas = available_ideas(site, field, earlier.proved_patterns)
        self.losses = Losses()
        self.writer = writer if site.drafting else None
        self._used = set(map(comparable, [*used, *earlier.originals, *earlier.challengers]))

    def ideas_for(self, assignment: Assignment) -> list[Idea]:
        """In the order in which to try them."""
        urls = [brief.url for brief in assignment.briefs]
        tried, only = self.earlier.ideas_tried_on(urls), assignment.only_ideas
        open_to_it = [idea for idea in self.ideas if idea.name not in tried and (only is None or idea.name in only)]
        suitable = [idea for idea in open_to_it if all(map(idea.suits, urls))]
        return thompson_order(suitable, self.earlier.prior, f"{assignment.name} {len(tried)}")

    def ideas_for_a_model(self, assignment: Assignment) -> list[Idea]:
        return [idea for idea in self.ideas_for(assignment) if idea.instruction]

    def draft(self, assignment: Assignment) -> Proposal:
        """A page with no sound draft is left out."""
        ideas, for_the_model = self.ideas_for(assignment), self._ideas_to_send(assignment)
        # Any page can go without a description, so that idea would otherwise fill every gap that the others leave.
        ideas = [idea for place, idea in enumerate(ideas) if idea.name != "none" or place < assignment.challengers]
        on_offer = {brief.url: self._sound_drafts(brief, ideas, for_the_model) for brief in assignment.briefs}
        if assignment.unattended:
            for drafts in on_offer.values():
                drafts[:] = [draft for draft in drafts if needs_no_approval(draft, self.earlier)]
        chosen: list[dict[str, Draft]] = []
        for idea in ideas:
            by_url = self._unused_drafts(idea, on_offer)
            if by_url and len(by_url) >= LEAST_SHARE_OF_A_GROUP * len(on_offer):
                chosen.append(by_url)
                self._used.update(comparable(draft.text) for draft in by_url.values())
            if len(chosen) == assignment.challengers:
                break
        pages = [
            DraftedPage(
                brief.url, brief.title, brief.description, [by_url[brief.url] for by_url in chosen], brief.placeholders
            )
            for brief in assignment.briefs
            if chosen and all(brief.url in by_url for by_url in chosen)
        ]
        return Proposal(assignment.group, self.field, pages)

    def _ideas_to_send(self, assignment: Assignment) -> list[Idea]:
        if not self.writer or assignment.unattended:
            return []
        if self.writer.requests_left < LEAST_SHARE_OF_A_GROUP * len(assignment.briefs):  # they would be wasted
            self.losses.failures[USED_UP] += len(assignment.briefs)
            return []
        return self.ideas_for_a_model(assignment)[: assignment.challengers + 1]  # one more, since one may be dropped

    def _unused_drafts(self, idea: Idea, on_offer: dict[str, list[Draft]]) -> dict[str, Draft]:
        """By URL, each page's best draft of the idea. Two pages that would share a text both go without."""
        best = {}
        for url, drafts in on_offer.items():
            unused = (draft for draft in drafts if draft.idea == idea.name and not self._is_used(draft))
            if draft := next(unused, None):
                best[url] = draft
        pages_with = Counter(comparable(draft.text) for draft in best.values() if draft.text)
        return {url: draft for url, draft in best.items() if pages_with[comparable(draft.text)] <= 1}

    def _is_used(self, draft: Draft) -> bool:
        return bool(draft.text) and comparable(draft.text) in self._used

    def _sound_drafts(self, brief: Brief, ideas: Sequence[Idea], for_the_model: Sequence[Idea]) -> list[Draft]:
        """The best first."""
        checks = Checks(brief, self.field)
        sound = []
        for draft in [*self._model_drafts(brief, for_the_model), *self._pattern_drafts(brief, ideas)]:
            if objection := checks.objection(draft) or self._repetition(draft, brief):
                self.losses.dropped[objection] += 1
            else:
                sound.append(draft)
        replaced = {idea.name for idea in self.ideas if not idea.is_built_in}
        own = own_titles(brief) if self.field == "title" else own_descriptions(brief)
        return sound + [draft for draft in own if draft.idea not in replaced and not checks.objection(draft)]

    def _repetition(self, draft: Draft, brief: Brief) -> str | None:
        is_repeat = self._is_used(draft) or draft.text == brief.current(self.field)
        return "repeats a text that the site has or has tested" if is_repeat else None

    def _model_drafts(self, brief: Brief, ideas: Sequence[Idea]) -> list[Draft]:
        if not self.writer or not ideas:
            return []
        try:
            return self.writer.write(brief, self.field, ideas)
        except ServiceError as error:
            self.losses.failures[str(error)] += 1
            return []

    def _pattern_drafts(self, brief: Brief, ideas: Sequence[Idea]) -> Iterator[Draft]:
        brand = brand_pattern(self.site)
        for idea in ideas:
            if not idea.pattern:
                continue
            try:
                filled = fill(Challenger(**{self.field: idea.pattern}), brief.snippet, brief.placeholders, brand)
            except UserError as error:
                self.losses.dropped[f"could not be filled from the pattern of “{idea.name}”. {error}".rstrip(".")] += 1
            else:
                yield Draft(idea.name, getattr(filled, self.field), DraftSource.PATTERN, idea.pattern)
