"""What each of a site's tests has shown by itself, running or finished, ready to be pooled."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from seobandit.basics.labels import ORIGINAL
from seobandit.basics.long_work import batches
from seobandit.policy.credit import credit_days
from seobandit.policy.learn import Memory
from seobandit.settings.model import Freeze
from seobandit.stats.arrays import Floats, Ints
from seobandit.stats.estimate import Estimate
from seobandit.stats.knowledge import Evidence
from seobandit.stats.pooling import NO_IDEA
from seobandit.store.record import Record, load_record
from seobandit.store.sites import Site
from seobandit.store.tests import Member, Test, Variant
from seobandit.store.winners import LiveWinner, winners_beneath

IDEA_OF_NO_DESCRIPTION = "none"  # the idea of leaving the snippet to Google
MOST_IDEAS = 40  # of each field, the most used; the work grows with their square


class Likelihood(TypedDict):
    """Test.likelihood: a test's own estimate under the models' wide prior, and what each variant won in it."""

    mean: list[float]
    covariance: list[list[float]]
    clicks: list[float]


@dataclass(frozen=True)
class SiteEvidence:
    rows: dict[int, int]  # by test id
    evidence: Evidence
    clicks: Floats  # [test, variant]
    ideas: dict[bool, list[str]]  # of titles, and of descriptions; the first is number 1
    beneath: dict[int, list[LiveWinner]]  # by member id
    rebuilt: dict[int, Likelihood]  # by test id, where none was stored

    def rows_of(self, tests: Sequence[Test]) -> Ints:
        return np.array([self.rows[test.id] for test in tests], int)


def load_evidence(
    session: Session, site: Site, freezes: Sequence[Freeze] = (), blank: Collection[int] = ()
) -> SiteEvidence:
    """The tests whose ids are in `blank` are being learned afresh, and get only their ideas."""
    of_site = Test.site_id == site.id
    tests = session.execute(select(Test.id, Test.tests_titles).where(of_site).order_by(Test.id)).all()
    columns = Variant.test_id, Variant.number, Variant.idea, Variant.pattern, Variant.title, Variant.description
    variants = session.execute(select(*columns).join(Test).where(of_site, Variant.number != ORIGINAL)).all()
    rows = {test.id: row for row, test in enumerate(tests)}
    evidence = Evidence.blank(len(tests), 1 + max((variant.number for variant in variants), default=1))
    evidence.titled[:] = [test.tests_titles for test in tests]

    stored = session.execute(select(Test.id, Test.likelihood).where(of_site))
    known: dict[int, Any] = {test_id: likelihood for test_id, likelihood in stored if test_id not in blank}
    rebuilt = _rebuild(session, [test_id for test_id, likelihood in known.items() if not likelihood], freezes)
    clicks = np.zeros(evidence.mean.shape)
    for test_id, likelihood in (known | rebuilt).items():
        row, own = rows[test_id], slice(len(likelihood["mean"]))
        evidence.mean[row, own], evidence.covariance[row, own, own] = likelihood["mean"], likelihood["covariance"]
        clicks[row, own] = likelihood["clicks"]

    names = {(rows[test_id], number): idea_name(*texts) for test_id, number, *texts in variants}
    ideas, beneath = _number_ideas(names, evidence), winners_beneath(session, of_site)
    _pass_ideas_on(session, site, beneath, rows, evidence)
    return SiteEvidence(rows, evidence, clicks, ideas, beneath, rebuilt)


def likelihoods(record: Record, alone: Estimate) -> list[Likelihood]:
    """For each of the record's tests."""
    facts = record.facts
    by_page = credit_days(facts).clicks_by_variant(record.read[0], slice(None))
    clicks = np.add.reduceat(by_page, np.flatnonzero(np.diff(facts.traffic.test, prepend=-1)))
    return [
        Likelihood(
            mean=alone.mean[test, :count].tolist(),
            covariance=alone.covariance[test, :count, :count].tolist(),
            clicks=clicks[test, :count].tolist(),
        )
        for test, count in enumerate(facts.tests.exists.sum(1))
    ]


def _rebuild(session: Session, test_ids: list[int], freezes: Sequence[Freeze]) -> dict[int, Likelihood]:
    rebuilt: dict[int, Likelihood] = {}
    for some in batches(test_ids):
        tests = session.scalars(select(Test).where(Test.id.in_(some))).all()
        record = load_record(session, tests, freezes)
        alone = Memory().learn(record.facts.traffic, credit_days(record.facts), record.facts.tests)
        rebuilt.update(zip([test.id for test in tests], likelihoods(record, alone), strict=True))
    return rebuilt


def idea_name(idea: str | None, pattern: str | None, title: str | None, description: str | None) -> str | None:
    if idea:
        return " ".join(idea.lower().split())
    if description == "" and title is None:
        return IDEA_OF_NO_DESCRIPTION
    return pattern and pattern.strip()


def _number_ideas(names: dict[tuple[int, int], str | None], evidence: Evidence) -> dict[bool, list[str]]:
    """Fills in `evidence.idea`, from each (row, variant)'s name."""
    ideas = {}
    for titles in (False, True):
        of_field = {place: name for place, name in names.items() if evidence.titled[place[0]] == titles}
        ideas[titles] = [name for name, _ in Counter(filter(None, of_field.values())).most_common(MOST_IDEAS)]
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(ideas[titles], 1)}
        for place, name in of_field.items():
            evidence.idea[place] = numbers.get(name, NO_IDEA)
    return ideas


def _pass_ideas_on(
    session: Session, site: Site, beneath: dict[int, list[LiveWinner]], rows: dict[int, int], evidence: Evidence
) -> None:
    """Where a round's original is an earlier round's challenger, it still has that challenger's idea."""
    later_rounds = select(Member.test_id, func.min(Member.id)).join(Test).where(Test.follows_id.is_not(None))
    for test_id, member_id in session.execute(later_rounds.where(Test.site_id == site.id).group_by(Member.test_id)):
        row = rows[test_id]
        latest_first = [(rows[winner.test_id], winner.variant) for winner in beneath.get(member_id, [])]
        of_its_field = [place for place in latest_first if evidence.titled[place[0]] == evidence.titled[row]]
        if of_its_field:
            evidence.idea[row, ORIGINAL] = evidence.idea[of_its_field[0]]
