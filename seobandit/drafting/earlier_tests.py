"""What a site's earlier tests mean for its next drafts."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from seobandit.basics.labels import ORIGINAL
from seobandit.drafting.ideas import Idea, is_proved
from seobandit.pages.urls import common_start, page_key
from seobandit.settings.model import SnippetField
from seobandit.stats.prior import Prior
from seobandit.store.evidence import idea_name
from seobandit.store.history import Text
from seobandit.store.learned import prior_of
from seobandit.store.sites import Page, Site
from seobandit.store.tests import Ending, Member, Test, Variant
lazy from seobandit.drafting.passages import last_sentence


@dataclass(frozen=True)
class EarlierTests:
    """Of one field."""

    prior: Prior
    originals: set[str] = field(default_factory=set)
    challengers: set[str] = field(default_factory=set)
    ideas_by_page: dict[str, set[str]] = field(default_factory=dict)  # by page key
    proved_patterns: list[Idea] = field(default_factory=list)  # that the user typed into a sheet

    @cached_property
    def endings(self) -> set[str]:
        return set(map(last_sentence, self.challengers))

    def ideas_tried_on(self, urls: Iterable[str]) -> set[str]:
        return {idea for url in urls for idea in self.ideas_by_page.get(page_key(url), ())}


def read_earlier_tests(session: Session, site_property: str, field: SnippetField) -> EarlierTests:
    titles = field == "title"
    site = session.scalar(select(Site).filter_by(property=site_property))
    if not site:
        return EarlierTests(Prior.at_first(titles))
    prior = prior_of(site, titles)
    column = Text.title if titles else Text.description
    of_site = select(Text.variant, column).join(Member).join(Test).where(Test.site_id == site.id)
    texts = [(variant, text) for variant, text in session.execute(of_site) if text is not None]

    variants = select(Page.key, Variant).select_from(Member).join(Page).join(Test).join(Variant)
    proved = proved_ideas(session, site, field)
    ideas_by_page, pages_by_pattern = defaultdict(set), defaultdict(list)
    for key, variant in session.execute(variants.where(_challengers_of(site, field))):
        if idea := _idea_of(variant):
            ideas_by_page[key].add(idea)
        sets_both_fields = variant.title is not None and variant.description is not None
        if idea and idea in proved and variant.pattern and not sets_both_fields:
            pages_by_pattern[idea, variant.pattern].append(key)
    most_used_last = sorted(pages_by_pattern.items(), key=lambda item: (len(item[1]), item[0]))
    return EarlierTests(
        prior,
        originals={text for variant, text in texts if variant == ORIGINAL},
        challengers={text for variant, text in texts if variant != ORIGINAL},
        ideas_by_page=dict(ideas_by_page),
        proved_patterns=[Idea(idea, pattern=pattern, pages=_folder(keys)) for (idea, pattern), keys in most_used_last],
    )


def proved_ideas(session: Session, site: Site, field: SnippetField) -> set[str]:
    """Those that the site's tests together show to be good, and those that have won on a whole group."""
    prior = prior_of(site, field == "title")
    won_a_group = Test.is_group & (Test.verdict == Ending.WINNER) & (Test.leader == Variant.number)
    winners = session.scalars(select(Variant).join(Test).where(_challengers_of(site, field), won_a_group))
    return {idea for idea in prior.ideas if is_proved(idea, prior)} | set(filter(None, map(_idea_of, winners)))


def _challengers_of(site: Site, field: SnippetField) -> ColumnElement[bool]:
    return (Test.site_id == site.id) & (Test.tests_titles == (field == "title")) & (Variant.number != ORIGINAL)


def _idea_of(variant: Variant) -> str | None:
    return idea_name(variant.idea, variant.pattern, variant.title, variant.description)


def _folder(urls: list[str]) -> str:
    """A pattern that is true of socks may be false of tents, so it stays in the folder for which it was typed."""
    start = common_start([urlsplit(url).path.rstrip("/") for url in urls])
    return start.rpartition("/")[0] + "/"


def rounds_up_to(session: Session, test: Test | None) -> list[Test]:
    """The test and those that it follows, the latest first."""
    rounds = []
    while test:
        rounds.append(test)
        test = session.get(Test, test.follows_id) if test.follows_id else None
    return rounds


def lead_after(rounds: Iterable[Test], field: SnippetField) -> float:
    """The log lift of what stayed on the pages, over their first text."""
    won = [test for test in rounds if test.leader != ORIGINAL and test.tests_titles == (field == "title")]
    return sum(math.log1p(test.figures["variants"][test.leader]["lift"]) for test in won if test.figures)
