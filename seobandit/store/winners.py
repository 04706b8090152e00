"""Which of the challengers that finished tests kept are still earning their gain."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from seobandit.basics.labels import ORIGINAL
from seobandit.pages.changes import is_small_change
from seobandit.pages.snippet import FIELDS, Snippet, texts_of
from seobandit.settings.model import SnippetField
from seobandit.store.history import Text
from seobandit.store.tests import Member, Status, Test


@dataclass(frozen=True)
class LiveWinner:
    """Its lift is over its own test's original, so the lifts of one page's rounds multiply."""

    test_id: int
    member_id: int
    page_id: int
    variant: int


@dataclass
class _Round:
    """One test on one page."""

    winner: LiveWinner  # its variant is the original where nothing else was kept
    live: int | None
    is_broken: bool
    texts: dict[int, Snippet] = field(default_factory=dict)  # in force, by variant

    @property
    def left_on_the_page(self) -> Snippet:
        return self.texts[self.live or ORIGINAL].over(self.texts[ORIGINAL])


def live_winners(session: Session, which: ColumnElement[bool]) -> list[LiveWinner]:
    """`which` is a condition on Test that takes whole sites. A winner that a later round built on still counts."""
    no_longer_proved = _reworded_since_their_verdict(session, which)
    pages = _rounds_by_page(session, which)
    winners = (winner for rounds in pages for winner in _still_earning(rounds))
    return [winner for winner in winners if (winner.member_id, winner.variant) not in no_longer_proved]


def winners_beneath(session: Session, which: ColumnElement[bool]) -> dict[int, list[LiveWinner]]:
    """By member id, the earlier winners that were on the page when it joined its test. The latest comes first."""
    beneath = {}
    for rounds in _rounds_by_page(session, which & _is_on_a_retested_page(which)):
        for count, own in enumerate(rounds):
            at_its_start = replace(own, live=ORIGINAL, is_broken=False)
            beneath[own.winner.member_id] = list(_still_earning([*rounds[:count], at_its_start]))
    return beneath


def _is_on_a_retested_page(which: ColumnElement[bool]) -> ColumnElement[bool]:
    return Member.page_id.in_(select(Member.page_id).join(Test).where(which, Member.released).correlate(None))


def _reworded_since_their_verdict(session: Session, which: ColumnElement[bool]) -> set[tuple[int, int]]:
    """Each as its member's id and its variant."""
    reworded = select(Text.member_id).join(Member).join(Test).where(which, Text.afresh, Text.at > Test.finished_at)
    found = set()
    for member in session.scalars(select(Member).where(Member.id.in_(reworded))):
        judged = {text.variant: text for text in member.texts if text.at <= (member.test.finished_at or text.at)}
        found |= {(member.id, variant) for variant, text in judged.items() if member.variant_of(text) is None}
    return found


def _rounds_by_page(session: Session, which: ColumnElement[bool]) -> list[list[_Round]]:
    columns = Member.test_id, Member.id, Member.page_id, Member.target, Member.live, Member.status, Test.finished_at
    rows = session.execute(select(*columns).join(Test).where(which).order_by(Member.page_id, Member.id))
    rounds = {
        member_id: _Round(
            LiveWinner(test_id, member_id, page_id, target if finished_at else ORIGINAL), live, status == Status.BROKEN
        )
        for test_id, member_id, page_id, target, live, status, finished_at in rows
    }
    texts = select(Text.member_id, Text.variant, Text.title, Text.description).join(Member).join(Test)
    in_force: dict[int, dict[int, Snippet]] = defaultdict(dict)
    for member_id, variant, title, description in session.execute(
        texts.where(which, _is_on_a_retested_page(which)).order_by(Text.id)
    ):
        in_force[member_id][variant] = Snippet(title, description)
    for member_id, own in in_force.items():
        rounds[member_id].texts = own
    return [list(of_page) for _, of_page in groupby(rounds.values(), lambda own: own.winner.page_id)]


def _still_earning(rounds: Sequence[_Round]) -> Iterator[LiveWinner]:
    last = rounds[-1]
    if _kept_a_challenger(last):
        yield last.winner
    intact = _intact_fields(last)
    for later, earlier in pairwise(reversed(rounds)):
        left, found = earlier.left_on_the_page, later.texts[ORIGINAL]
        intact = {name for name in intact if is_small_change(left[name], found[name])}
        if _kept_a_challenger(earlier) and intact >= set(texts_of(earlier.texts[earlier.winner.variant])):
            yield earlier.winner


def _kept_a_challenger(own: _Round) -> bool:
    return own.winner.variant != ORIGINAL and own.live == own.winner.variant


def _intact_fields(last: _Round) -> set[SnippetField]:
    """Those that show the last round's original, or a text that was measured against it."""
    if last.is_broken:
        return set()
    tested = {name for variant, snippet in last.texts.items() if variant != ORIGINAL for name in texts_of(snippet)}
    return set(FIELDS) - tested if last.live is None else set(FIELDS)
